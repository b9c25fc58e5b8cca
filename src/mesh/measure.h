/* Sizes and affine maps of a mesh, in its own units and axes. */
#pragma once

#include "mesh/builder.h"

/* Writes (b - a) x (c - a), and returns its length: twice the triangle's area. */
double triangle_cross(const Mesh *mesh, size_t triangle, double normal[3]);

double mesh_area(const Mesh *mesh);

/* The least x, y and z, and then the greatest. */
void mesh_bounds(const Mesh *mesh, double bounds[6]);

/* Maps the column vector p to the first three columns times p, plus the fourth. */
typedef struct Affine
{
	double m[3][4];
} Affine;

#define IDENTITY_AFFINE ((Affine){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}})

/* The map that applies `inner` and then `outer`. */
Affine affine_product(const Affine *outer, const Affine *inner);

/*
 * Adds a mapped copy of a part, which has been triangulated. A mirroring map reverses the winding,
 * so that what faced outwards still does.
 */
void builder_place(MeshBuilder *builder, const MeshBuilder *part, const Affine *map);

Mesh mesh_transform(const Mesh *mesh, const Affine *map);
