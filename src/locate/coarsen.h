/* Fewer triangles for the same surface, by merging the vertices in each cell of a grid. */
#pragma once

#include "mesh/mesh.h"

/*
 * The mesh itself if it has at most so many triangles, and else the finest grid's result that has
 * (Rossignac and Borrel 1993), in scratch memory. The mesh has an area.
 */
Mesh mesh_coarsened(const Mesh *mesh, uint32_t most_triangles);
