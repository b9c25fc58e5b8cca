/* Depth views by Embree's ray tracer, on one thread. */
#pragma once

#include "image/image.h"
#include "mesh/pose.h"
#include "render/views.h"

/* Builds the scene and traces each view into the same image. The pose keeps the mesh's axes. */
void embree_render(const Mesh *mesh, const Pose *pose, const Viewpoint *viewpoints, int count,
				   const Image *image);
