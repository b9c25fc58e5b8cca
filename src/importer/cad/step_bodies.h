/* The exact geometry of the items in a STEP representation. */
#pragma once

#include "importer/cad/kernel.h"
#include "importer/cad/step_space.h"

/*
 * Has the kernel build some items, from just the entities that they need. units.metres > 0. Also
 * tells whether the file has them closed, with each edge between two faces.
 */
BodyList exact_bodies(Entity *const *items, size_t count, Units units, bool *closed);
