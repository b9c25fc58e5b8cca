/*
 * The point of a surface nearest to a query, from a tree of oriented boxes. A box is aligned with
 * one of its triangles, which keeps it tight around flat patches and long slivers. Boxes are split
 * only when a search first enters them.
 */
#pragma once

#include "mesh/pose.h"

typedef struct SurfaceTree SurfaceTree;

typedef struct Nearest
{
	Vec3 point;
	Vec3 normal; /* of the triangle that holds it, of any length */
	double squared_distance;
} Nearest;

/* Over the triangles that have an area, in the pose's frame and radii. In scratch memory. */
SurfaceTree *surface_tree_create(const Mesh *mesh, const Pose *pose);

/*
 * The distance is at most 1% more than the least. A query is faster if it is near the one before.
 * May take scratch memory for the tree.
 */
Nearest surface_nearest(SurfaceTree *tree, Vec3 query);

/* Points spread evenly by area, as is each prefix of them. The count is a power of two to 2^16. */
void surface_samples(const SurfaceTree *tree, int count, Vec3 *out);

/* The samples' numbers in the order of the mesh's triangles: those of the strata, bits reversed. */
static inline int
sample_in_stratum(int stratum, int count)
{
	int bits = (stratum & 0x5555) << 1 | (stratum >> 1 & 0x5555);

	bits = (bits & 0x3333) << 2 | (bits >> 2 & 0x3333);
	bits = (bits & 0x0f0f) << 4 | (bits >> 4 & 0x0f0f);
	return __builtin_bswap16((uint16_t) bits) >> (16 - __builtin_ctz(count));
}
