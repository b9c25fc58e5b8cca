/* Triangles laid out for vector code: no indices to follow, and one triangle in each lane. */
#pragma once

#include "mesh/mesh.h"

#define BLOCK_TRIANGLES 16

/* Blocks that stay in the processor's cache while they are used. */
#define CHUNK_BLOCKS 256
#define CHUNK_TRIANGLES ((size_t) CHUNK_BLOCKS * BLOCK_TRIANGLES)

typedef struct TriangleBlock
{
	float corner[3][3][BLOCK_TRIANGLES]; /* by corner, axis and triangle */
} TriangleBlock;

static inline size_t
blocks_needed(size_t triangles)
{
	return (triangles + BLOCK_TRIANGLES - 1) / BLOCK_TRIANGLES;
}

/*
 * Copies up to CHUNK_TRIANGLES triangles from `first` on, as (vertex - centre) / radius in the
 * mesh's own axes. Spare lanes hold triangles with no area. Returns the number of blocks.
 */
size_t fill_chunk(const Mesh *mesh, const float centre[3], float radius, size_t first,
				  TriangleBlock *blocks);
