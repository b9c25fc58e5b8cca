#include "mesh/arrays.h"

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
