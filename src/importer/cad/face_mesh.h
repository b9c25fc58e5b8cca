/*
 * Meshes a face from its outline, so that it meets its neighbours point for point. The outline is
 * cut into triangles in the plane of the surface's parameters. A curved face then gets the points
 * of a grid, and more points wherever an edge or a triangle still strays from the surface.
 */
#pragma once

#include "importer/cad/kernel.h"

/* Returns scratch memory. */
FaceMesh mesh_face(const BodyFace *face);
