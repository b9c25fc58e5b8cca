/*
 * What a closed mesh encloses, by the divergence theorem: sums over the tetrahedra from one point
 * to each triangle, once all face outwards. The file's winding plays no part. A shell that lies
 * within another is a cavity; shells that overlap in part each count in full.
 */
#pragma once

#include "geometry/space.h"
#include "mesh/mesh.h"

bool mesh_is_closed(const Mesh *mesh);

/* NaN if the mesh is open. */
double mesh_volume(const Mesh *mesh);

/* Of the solid, at a density of 1. */
typedef struct MassProperties
{
	double volume;
	Vec3 centroid; /* with the mesh's origin added */
	Mat3 inertia;  /* the tensor about the centroid */
} MassProperties;

/* Returns false if the mesh is open or encloses nothing. */
bool mesh_mass_properties(const Mesh *mesh, MassProperties *out);
