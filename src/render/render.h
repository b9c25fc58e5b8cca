/* Depth views of a mesh. */
#pragma once

#include "image/depth.h"
#include "mesh/pose.h"
#include "render/views.h"

typedef struct Renderer Renderer;

/* Prepares a mesh for many views. The renderer is in scratch memory, and points to the mesh's. */
Renderer *renderer_create(const Mesh *mesh, const Pose *pose);

/*
 * An orthographic view, size pixels square, of the pose's sphere, from two radii away. Distances
 * are in the mesh's units, times a power of 1000 if the radius is outside 1e-5 to 1e8. In scratch
 * memory.
 */
DepthImage render_view(const Renderer *renderer, const Viewpoint *viewpoint, int size);

/*
 * The same for several views in one pass over the triangles, which is faster for a large mesh. A
 * view that follows its opposite is drawn along with it, for little more than the cost of one.
 */
void render_batch(const Renderer *renderer, const Viewpoint *viewpoints, int count, int size,
				  DepthImage *out);

/* The same, with the pixels in render_room() floats that the caller can use again. */
size_t render_room(int count, int size);
void render_batch_in(float *room, const Renderer *renderer, const Viewpoint *viewpoints, int count,
					 int size, DepthImage *out);

/* A good number of views for one batch of a new renderer. */
int render_batch_size(const Mesh *mesh, int size);
