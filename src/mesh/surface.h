/* A mesh whose triangles are joined by position: vertices need not be shared. */
#pragma once

#include "mesh/measure.h"

typedef struct Surface
{
	const Mesh *mesh;
	size_t triangle_count;
	uint32_t *corners; /* three for each triangle: numbers of distinct places */
	uint32_t *source;  /* each triangle's number in the mesh */
	uint32_t *place;   /* of each vertex of the mesh */
	size_t place_count;
	double rounding; /* how far a file's digits may have moved a vertex */
} Surface;

/*
 * Joins vertices that differ only by rounding, and leaves out triangles that then have no area.
 * Returns scratch memory.
 */
Surface surface_of(const Mesh *mesh);

/*
 * Also joins those of the marked places that lie within the rounding of each other. That is slower
 * than surface_of(), but misses no pair. Returns whether there were any.
 */
bool surface_close_seams(Surface *surface, const bool *marked);

/*
 * A copy with one of each set of triangles that have the same three corners. *kept_as says which of
 * its triangles each of the original's became. Both are in scratch memory.
 */
Surface surface_without_repeats(const Surface *surface, uint32_t **kept_as);

static inline Mat3
surface_corners(const Surface *surface, size_t triangle)
{
	return mesh_corners(surface->mesh, surface->source[triangle]);
}
