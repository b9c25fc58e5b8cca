/*
 * Units of length. A unit is a name such as "millimeter", in any case, spelling or number, a symbol
 * such as "mm", or a multiple such as "0.5 meter".
 */
#pragma once

#include "mesh/mesh.h"

/* The unit's length in metres, or 0 if the text is no unit, as "" is not. */
double unit_find(const char *text);

/* The same, but text that is no unit fails with the choices. */
double unit_metres(const char *text);

/* What a mesh stores for a length: a name, a multiple of "meter", or "" if it is no length. */
const char *unit_text(double metres);

/* The same coordinates, stated to be in the unit. */
Mesh mesh_with_unit(const Mesh *mesh, const char *unit);

/* Rescaled from its own unit to another. Fails if it has none. May return scratch memory. */
Mesh mesh_to_unit(const Mesh *mesh, const char *unit);
