#include "mesh/arrays.h"

#include "base/simd.h"

/* Coordinates taken at a time: whole points, and whole vectors of any width. */
#define RUN 24

uint32_t
Kernel(largest_of)(const uint32_t *values, size_t count)
{
	uint32_t largest = 0;

	for (size_t i = 0; i < count; i++)
		largest = MAX(largest, values[i]);
	return largest;
}

bool
Kernel(floats_within)(const float *values, size_t count, float limit)
{
	int outside = 0;

	for (size_t i = 0; i < count; i++)
		outside |= !(fabsf(values[i]) <= limit);
	return !outside;
}

bool
Kernel(doubles_within)(const double *values, size_t count, double limit)
{
	int64_t outside = 0;

	for (size_t i = 0; i < count; i++)
		outside |= !(fabs(values[i]) <= limit);
	return !outside;
}

void
Kernel(point_bounds)(const double *points, size_t count, double low[3], double high[3])
{
	double lows[RUN], highs[RUN];

	for (size_t i = 0; i < RUN; i++)
		lows[i] = highs[i] = points[i % 3];
	for (size_t at = 0; at < 3 * count; at += RUN)
		for (size_t i = 0, length = MIN(3 * count - at, RUN); i < length; i++)
		{
			lows[i] = MIN(lows[i], points[at + i]);
			highs[i] = MAX(highs[i], points[at + i]);
		}
	for (size_t i = 3; i < RUN; i++)
	{
		lows[i] = MIN(lows[i], lows[i - 3]);
		highs[i] = MAX(highs[i], highs[i - 3]);
	}
	memcpy(low, lows + RUN - 3, 3 * sizeof(double));
	memcpy(high, highs + RUN - 3, 3 * sizeof(double));
}

void
Kernel(point_offsets)(const double *points, size_t count, const double origin[3], float *offsets)
{
	const double x = origin[0], y = origin[1], z = origin[2];

	for (size_t at = 0; at < 3 * count; at += 3)
	{
		offsets[at] = (float) (points[at] - x);
		offsets[at + 1] = (float) (points[at + 1] - y);
		offsets[at + 2] = (float) (points[at + 2] - z);
	}
}

SIMD_INLINE void
widen_extents(vf x, vf y, vf z, const float axes[3][3], vf lows[3], vf highs[3])
{
	for (int i = 0; i < 3; i++)
	{
		vf along = axes[i][0] * x + axes[i][1] * y + axes[i][2] * z;

		lows[i] = vf_min(lows[i], along);
		highs[i] = vf_max(highs[i], along);
	}
}

/* Loads that are one number apart have a point's x, y and z in every third lane. */
void
Kernel(point_extents)(const float *points, size_t count, const float axes[3][3], float low[3],
					  float high[3])
{
	vf none = vf_set(-INFINITY), lows[3] = {-none, -none, -none}, highs[3] = {none, none, none};
	vi whole = vi_iota() % 3 == 0;
	const float *at = points, *end = points + 3 * count;

	for (; end - at >= LANES + 2; at += ROUND_UP((size_t) LANES, 3))
		widen_extents(vf_load(at), vf_load(at + 1), vf_load(at + 2), axes, lows, highs);
	for (; at < end; at += 3)
		widen_extents(vf_set(at[0]), vf_set(at[1]), vf_set(at[2]), axes, lows, highs);
	for (int i = 0; i < 3; i++)
	{
		low[i] = -vf_largest(vf_select(whole, -lows[i], none));
		high[i] = vf_largest(vf_select(whole, highs[i], none));
	}
}

void
Kernel(hash_points)(double *restrict points, size_t count, const uint64_t keys[3], int bits,
					uint32_t *restrict hashes)
{
	for (size_t i = 0; i < 3 * count; i++)
		points[i] += 0.0;
	for (size_t i = 0; i < count; i++)
	{
		uint64_t sum = 0, word;

		for (size_t axis = 0; axis < 3; axis++)
		{
			memcpy(&word, points + 3 * i + axis, sizeof(word));
			sum += (word ^ word >> 32) * keys[axis];
		}
		hashes[i] = (uint32_t) ((sum ^ sum >> 29) * 0x9e3779b97f4a7c15 >> (64 - bits));
	}
}
