/* Altered copies of meshes. */
#pragma once

#include "geometry/space.h"
#include "mesh/mesh.h"

/* Turned and moved at random, rescaled (mirrored if scale < 0), and rounded as by an exporter. */
Mesh moved_copy(const Mesh *mesh, double scale, Rng *rng);

/* The same surface, with about half the triangles cut in two and wound the other way. */
Mesh retessellated_copy(const Mesh *mesh, Rng *rng);

/* Vertices that share a cell of a grid are merged (Rossignac and Borrel 1993). */
Mesh decimated_copy(const Mesh *mesh, int cells);
