/*
 * Where a shape differs from its mirror images, as a desk with drawers on one side does and a table
 * does not. Pooling over views loses that, since it cannot set one side against the other.
 */
#pragma once

#include "feature/describe/inside.h"

/* Reversing one or more of the three axes, and those of them that keep the last. */
#define MIRRORINGS 7
#define LEVEL_MIRRORINGS 3

#define ASYMMETRY_LENGTH (MIRRORINGS * GRID_SIDE + LEVEL_MIRRORINGS * OUTER_GRID_LENGTH / 4)

/*
 * From describe_outer_grid(). For each mirroring, writes how far the grid is from its image in each
 * layer along the last axis, and for the level ones also in each cell of a quarter of the grid.
 */
void describe_asymmetry(const float *grid, float *out);
