/*
 * The volume that a closed mesh encloses, by the divergence theorem: the sum of a . (b x c) / 6
 * over its triangles, once all face outwards. The file's winding plays no part. A shell that lies
 * within another is a cavity; shells that overlap in part each count in full.
 */
#pragma once

#include "mesh/mesh.h"

bool mesh_is_closed(const Mesh *mesh);

/* NaN if the mesh is open. */
double mesh_volume(const Mesh *mesh);
