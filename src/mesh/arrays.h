/* Passes over a mesh's arrays, which every read and every decoding makes. */
#pragma once

#include "base/base.h"
#include "base/cpu.h"

DECLARE_KERNEL(uint32_t, largest_of, (const uint32_t *values, size_t count));

/* Whether no magnitude is past the limit, and none is NaN. */
DECLARE_KERNEL(bool, floats_within, (const float *values, size_t count, float limit));
DECLARE_KERNEL(bool, doubles_within, (const double *values, size_t count, double limit));

/* The box around some points, of which there is at least one. */
DECLARE_KERNEL(void, point_bounds,
			   (const double *points, size_t count, double low[3], double high[3]));

DECLARE_KERNEL(void, point_offsets,
			   (const double *points, size_t count, const double origin[3], float *offsets));
