/*
 * A z-buffer rasteriser for orthographic views (Pineda 1988). A pixel is covered when its centre is
 * on the inner side of a triangle's three edges, whichever way the triangle winds. Edges are moved
 * out by more than the rounding error, under a millionth of the image, so no cracks open between
 * neighbours or at T-junctions.
 */
#pragma once

#include "base/cpu.h"
#include "mesh/blocks.h"
#include "render/views.h"

#define MAX_VIEW_SIZE 4096

typedef struct ZBuffer
{
	Viewpoint viewpoint; /* in the blocks' axes */
	int size;
	float *nearness; /* zbuffer_floats() of them, zero at first */
	float *behind;   /* the same for the opposite viewpoint, which costs little more; or NULL */
} ZBuffer;

static inline size_t
zbuffer_floats(int size)
{
	return (size_t) ROUND_UP(size, 4) * (size_t) ROUND_UP(size, 4);
}

/* Draws the blocks. The image spans -1 to 1, and the camera stands at 2. */
DECLARE_KERNEL(void, rasterise, (const TriangleBlock *blocks, size_t count, const ZBuffer *buffer));

/*
 * Copies to `out` the triangles that may cover a pixel, and returns how many blocks they fill. This
 * pays when most triangles fall between pixels.
 */
DECLARE_KERNEL(size_t, cull_triangles,
			   (const TriangleBlock *blocks, size_t count, const ZBuffer *buffer,
				TriangleBlock out[CHUNK_BLOCKS]));

/*
 * Replaces the content of the buffer's planes by size x size distances from their cameras, row by
 * row, multiplied by `unit`, and 0 where nothing was drawn.
 */
DECLARE_KERNEL(void, zbuffer_to_distances, (const ZBuffer *buffer, float unit));
