/*
 * The smallest box around some points, in any orientation. Of boxes with about the same volume, as
 * a wedge or a flat sheet has many, it is the one with the least surface.
 */
#pragma once

#include "geometry/space.h"

/* Writes its sides, longest first. There is at least one point, as x, y and z. */
void tight_box_sides(const float *points, size_t count, double sides[3]);
