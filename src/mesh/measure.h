/* Sizes and affine maps of a mesh, in its own units and axes. */
#pragma once

#include "mesh/builder.h"
#include "mesh/space.h"

/* (b - a) x (c - a): the triangle's normal, at twice its area. */
Vec3 triangle_cross(const Mesh *mesh, size_t triangle);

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

/* The unit stays only if the map keeps lengths: scaling may well be a change of unit. */
Mesh mesh_transform(const Mesh *mesh, const Affine *map);
