/*
 * Meshes a face from its outline, so that it meets its neighbours. The outline is cut into
 * triangles in the plane of the surface's parameters.
 * The points of a grid are added within it, and then edges that still stray from the surface are
 * halved.
 */
#pragma once

#include "importer/cad/kernel.h"

/* Returns scratch memory. */
FaceMesh mesh_face(const BodyFace *face);
