#include "image/depth_kernels.h"

#include "base/simd.h"
#include "image/limits.h"

size_t
Kernel(run_length)(const float *x, size_t n, bool filled)
{
	uint32_t expected = filled ? (1U << LANES) - 1 : 0;
	size_t i = 0;

	for (; i + LANES <= n; i += LANES)
	{
		uint32_t others = vi_bits(vf_load(x + i) > 0) ^ expected;

		if (others)
			return i + (size_t) __builtin_ctz(others);
	}
	while (i < n && (x[i] > 0) == filled)
		i++;
	return i;
}

float
Kernel(farthest_distance)(const float *x, size_t n)
{
	vf farthest = {0};
	size_t i = 0;

	for (; i + LANES <= n; i += LANES)
		farthest = vf_max(farthest, vf_load(x + i));
	for (; i < n; i++)
		farthest[0] = MAX(farthest[0], x[i]);
	return vf_largest(farthest);
}

void
Kernel(range_over_data)(const float *x, const float *values, size_t n, float range[2])
{
	vf none = vf_set(-INFINITY), least = none, greatest = none;

	for (size_t i = 0; i < n; i += LANES)
	{
		int count = (int) MIN(n - i, LANES);
		vi filled = vf_load_some(x + i, count) > 0;
		vf value = vf_load_some(values + i, count);

		least = vf_max(least, vf_select(filled, -value, none));
		greatest = vf_max(greatest, vf_select(filled, value, none));
	}
	range[0] = -vf_largest(least);
	range[1] = vf_largest(greatest);
}

bool
Kernel(distances_valid)(const float *x, size_t n)
{
	int valid = 1;

	for (size_t i = 0; i < n; i++)
		valid &= (x[i] >= MIN_DISTANCE) & (x[i] <= MAX_DISTANCE);
	return valid;
}

SIMD_INLINE int32_t
whole_units(float distance, float scale)
{
	float units = distance * scale + 0.5F;

	return distance > 0 ? (int32_t) CLAMP(units, 1.0F, (float) UINT16_MAX) : 0;
}

bool
Kernel(distances_quantised)(const float *x, size_t n, float scale)
{
	int exact = 1;

	for (size_t i = 0; i < n; i++)
		exact &= (float) whole_units(x[i], scale) / scale == x[i];
	return exact;
}

void
Kernel(distances_to_units)(const float *x, size_t n, float scale, uint16_t *out)
{
	for (size_t i = 0; i < n; i++)
		out[i] = (uint16_t) whole_units(x[i], scale);
}

void
Kernel(units_to_distances)(const uint16_t *x, size_t n, float scale, float *out)
{
	for (size_t i = 0; i < n; i++)
		out[i] = (float) x[i] / scale;
}

void
Kernel(samples_to_distances)(float *x, size_t n, float scale)
{
	for (size_t i = 0; i < n; i++)
	{
		float distance = x[i] / scale;

		x[i] = ((distance >= MIN_DISTANCE) & (distance <= MAX_DISTANCE)) ? distance : 0;
	}
}

size_t
Kernel(count_filled)(const float *x, size_t n)
{
	uint32_t count = 0;

	for (size_t i = 0; i < n; i++)
		count += x[i] > 0;
	return count;
}

size_t
Kernel(surface_length)(const float *x, size_t n, float base, float spread)
{
	size_t i = 1;

	for (; i + LANES <= n; i += LANES)
	{
		vf next = vf_load(x + i);
		vf last = vf_load(x + i - 1);
		uint32_t ends = vi_bits((next == 0) | (vf_abs(next - last) > base + spread * last));

		if (ends)
			return i + (size_t) __builtin_ctz(ends);
	}
	while (i < n && x[i] > 0 && fabsf(x[i] - x[i - 1]) <= base + spread * x[i - 1])
		i++;
	return i;
}

void
Kernel(bridge_pixels)(const float *x, size_t n, ptrdiff_t offset, float limit, float *restrict out)
{
	for (ptrdiff_t i = 0; i < (ptrdiff_t) n; i++)
	{
		float before = x[i - offset];
		float after = x[i + offset];
		bool between = (before > 0) & (after > 0) & (fabsf(after - before) <= limit);

		out[i] = x[i] + ((between & (x[i] == 0)) ? 0.5F * (before + after) : 0);
	}
}

void
Kernel(smooth_pixels)(const float *x, size_t n, ptrdiff_t offset, float limit, float *restrict out)
{
	for (ptrdiff_t i = 0; i < (ptrdiff_t) n; i++)
	{
		float before = x[i - offset];
		float after = x[i + offset];
		float bend = (before - x[i]) + (after - x[i]);
		bool smooth = (before > 0) & (after > 0) & (x[i] > 0) & (fabsf(bend) <= limit);

		out[i] = x[i] + (smooth ? 0.3F * bend : 0);
	}
}
