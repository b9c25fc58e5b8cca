/* Which triangles meet at each edge, by position: vertices need not be shared. */
#pragma once

#include "mesh/mesh.h"

typedef struct Surface
{
	size_t triangle_count;
	uint32_t *corners; /* three for each triangle: numbers of distinct places */
	uint32_t *source;  /* each triangle's number in the mesh */
	size_t place_count;
} Surface;

/*
 * Joins vertices that differ only by rounding, and leaves out triangles that then have no area.
 * Returns scratch memory.
 */
Surface surface_of(const Mesh *mesh);

/* A copy in scratch memory with one of each set of triangles that have the same three corners. */
Surface surface_without_repeats(const Surface *surface);

/*
 * The triangles joined across edges that exactly two of them share. Within a patch, the triangles
 * that are `flipped` are wound against the others.
 */
typedef struct Patches
{
	bool closed;  /* every edge has an even number of triangles, and every patch has two sides */
	bool crowded; /* some edge has more than two */
	uint32_t count;
	uint32_t *patch; /* of each triangle */
	bool *flipped;   /* of each triangle */
	bool *bordered;  /* of each patch: it meets others at crowded edges, so is no shell by itself */
} Patches;

/* Returns scratch memory. */
Patches find_patches(const Surface *surface);
