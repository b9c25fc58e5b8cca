/*
 * The point of a surface nearest to a query, from a tree of oriented boxes. A box is aligned with
 * one of its triangles, which keeps it tight around flat patches and long slivers. Boxes are split
 * only when a search first enters them, so a few searches cost little even on a large mesh.
 *
 * Points are in the mesh's own coordinates, with its origin added.
 */
#pragma once

#include "geometry/space.h"
#include "mesh/mesh.h"

typedef struct SurfaceTree SurfaceTree;
struct Leaf;

typedef struct Nearest
{
	double distance; /* INFINITY if nothing is within reach, and then the rest is 0 */
	Vec3 point;
	Vec3 normal; /* of the triangle that holds it, of unit length and either sign */
	uint32_t triangle;
	const struct Leaf *leaf; /* of the tree, for the next search to start from */
} Nearest;

/*
 * Over the triangles that have an area. The tree refers to the mesh's arrays, and grows in memory
 * from mem_alloc(), to about 130 bytes a triangle.
 */
SurfaceTree *surface_tree_create(const Mesh *mesh);
void surface_tree_free(SurfaceTree *tree);

/* The distance is at most 1% more than the least. A short reach is faster; it may be INFINITY. */
Nearest surface_nearest(SurfaceTree *tree, Vec3 query, double reach);

/* The same, and faster near the query that gave `last`, which is from this tree or is {0}. */
Nearest surface_nearest_after(SurfaceTree *tree, Vec3 query, double reach, const Nearest *last);

/* The distance to a ten-thousandth, for a figure to report. It may be much slower. */
double surface_distance(SurfaceTree *tree, Vec3 query);

/* The largest of the values, one for each triangle, among those within reach; or 0. */
float surface_largest_near(SurfaceTree *tree, Vec3 query, double reach, const float *values);
