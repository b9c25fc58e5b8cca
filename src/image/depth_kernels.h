/* Kernels on arrays of distances, where 0 means no data. A unit is 1 / scale. */
#pragma once

#include "base/base.h"
#include "base/cpu.h"

/* How many pixels from the start all have data, or all have none. */
DECLARE_KERNEL(size_t, run_length, (const float *x, size_t n, bool filled));

DECLARE_KERNEL(float, farthest_distance, (const float *x, size_t n));

/* The least and the greatest of the values whose pixel has data. */
DECLARE_KERNEL(void, range_over_data,
			   (const float *x, const float *values, size_t n, float range[2]));

/* Whether all lie between MIN_DISTANCE and MAX_DISTANCE. */
DECLARE_KERNEL(bool, distances_valid, (const float *x, size_t n));

/* Whether each is a 16-bit number of units. */
DECLARE_KERNEL(bool, distances_quantised, (const float *x, size_t n, float scale));

/* Rounds to whole units, from 1 to 65535 where there is data. */
DECLARE_KERNEL(void, distances_to_units, (const float *x, size_t n, float scale, uint16_t *out));

DECLARE_KERNEL(void, units_to_distances, (const uint16_t *x, size_t n, float scale, float *out));

/* Makes 0 of all that is not a distance once divided by the scale. */
DECLARE_KERNEL(void, samples_to_distances, (float *x, size_t n, float scale));

DECLARE_KERNEL(size_t, count_filled, (const float *x, size_t n));

/* How many pixels from the first, which has data, run on with no step past base + spread * x. */
DECLARE_KERNEL(size_t, surface_length, (const float *x, size_t n, float base, float spread));

/*
 * These two look at each pixel's neighbours `offset` before and after, which must exist, and act if
 * both have data. The first fills an empty pixel, unless they differ by more than the limit. The
 * second moves a pixel towards their mean, unless the second difference is past the limit.
 */
DECLARE_KERNEL(void, bridge_pixels,
			   (const float *x, size_t n, ptrdiff_t offset, float limit, float *out));
DECLARE_KERNEL(void, smooth_pixels,
			   (const float *x, size_t n, ptrdiff_t offset, float limit, float *out));
