/* Depth views of a mesh. */
#pragma once

#include "image/depth.h"
#include "mesh/views.h"

typedef struct Renderer Renderer;

/* Prepares a mesh for many views. The renderer is in scratch memory. */
Renderer *renderer_create(const Mesh *mesh, const Pose *pose);

/* An orthographic view, size pixels square, of the pose's sphere. In scratch memory. */
DepthImage render_view(const Renderer *renderer, const Viewpoint *viewpoint, int size);
