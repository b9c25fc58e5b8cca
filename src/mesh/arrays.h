/* Passes over a mesh's arrays, which are too many to make without vectors. */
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

/* The least and the greatest dot product of some points with each of three axes. */
DECLARE_KERNEL(void, point_extents,
			   (const float *points, size_t count, const float axes[3][3], float low[3],
				float high[3]));

/* Turns each -0 into 0, and then hashes each point to so many bits. The keys are odd. */
DECLARE_KERNEL(void, hash_points,
			   (double *points, size_t count, const uint64_t keys[3], int bits, uint32_t *hashes));
