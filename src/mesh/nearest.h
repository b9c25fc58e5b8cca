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
	Vec3 normal; /* of the triangle that holds it */
	double squared_distance;
} Nearest;

/* Over the triangles that have an area, in the pose's frame and radii. In scratch memory. */
SurfaceTree *surface_tree_create(const Mesh *mesh, const Pose *pose);

/* The distance is at most 1% more than the least. May take scratch memory for the tree. */
Nearest surface_nearest(SurfaceTree *tree, Vec3 query);

/* Points spread evenly by area, as is each prefix of them. The count is a power of two. */
void surface_samples(const SurfaceTree *tree, int count, Vec3 *out);
