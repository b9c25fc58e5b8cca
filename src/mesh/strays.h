/*
 * Strays are what a scanner or an exporter leaves far from a shape: specks, lines with no area, and
 * the spike of a misplaced vertex. Whatever frames or poses a mesh must leave them out first, or
 * the shape shrinks to a dot.
 */
#pragma once

#include "mesh/mesh.h"

/* The mesh itself if it has no strays, and else a copy in scratch memory, with the same origin. */
Mesh mesh_without_strays(const Mesh *mesh);
