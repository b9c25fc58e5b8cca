/* Affine maps of meshes. */
#pragma once

#include "geometry/space.h"
#include "mesh/builder.h"

/* Maps the column vector p to the first three columns times p, plus the fourth. */
typedef struct Affine
{
	double m[3][4];
} Affine;

#define IDENTITY_AFFINE ((Affine){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}})

Affine affine_scaling(double x, double y, double z);

/* Scales, turns by the quaternion (x, y, z, w), and then moves. */
Affine affine_from_parts(const double move[3], const double turn[4], const double scale[3]);

/* The map that applies `inner` and then `outer`. */
Affine affine_product(const Affine *outer, const Affine *inner);

/* The first three columns. */
Mat3 affine_linear(const Affine *map);

/* Whether it only turns, mirrors and moves, as far as a matrix with four digits shows. */
bool affine_keeps_lengths(const Affine *map);

/*
 * Adds a mapped copy of a part, which has been triangulated. A mirroring map reverses the winding,
 * so that what faced outwards still does.
 */
void builder_place(MeshBuilder *builder, const MeshBuilder *part, const Affine *map);

/*
 * Returns scratch memory. The unit stays only if the map keeps lengths: scaling may well be a
 * change of unit.
 */
Mesh mesh_transform(const Mesh *mesh, const Affine *map);
