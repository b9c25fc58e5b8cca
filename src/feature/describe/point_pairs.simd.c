#include "feature/describe/point_pairs.h"

#include "base/simd.h"

/* Anything steeper is a jump. */
#define MAX_SLOPE 5.0F

#define MAX_LENGTH 2.2F
#define MAX_BEND 1.9F

void
Kernel(surfel_areas)(const float *row, int width, int count, float *restrict areas)
{
	const float *above = row - (ptrdiff_t) SURFEL_REACH * width;
	const float *below = row + (ptrdiff_t) SURFEL_REACH * width;

	for (int x = 0; x < count; x++)
	{
		float left = row[x - SURFEL_REACH];
		float right = row[x + SURFEL_REACH];
		float across = (right - left) * (0.5F / SURFEL_REACH);
		float down = (below[x] - above[x]) * (0.5F / SURFEL_REACH);
		float slope = across * across + down * down;
		bool inside = (row[x] > 0) & (left > 0) & (right > 0) & (above[x] > 0) & (below[x] > 0);

		areas[x] = (inside & (slope < MAX_SLOPE * MAX_SLOPE)) ? sqrtf(1 + slope) : 0;
	}
}

/* A share of 0 to 1 goes to one of the two nearest bins, at random: interpolation on average. */
SIMD_INLINE vi
dithered_bin(vf share, int bins, vi pair, int32_t stride)
{
	vf dither = vf_from_int(pair * stride & 0xffff) * 0x1p-16F;

	return vi_from_float(vf_min(share * (float) (bins - 1) + dither, vf_set((float) bins - 0.5F)));
}

void
Kernel(bin_pairs)(const Surfels *surfels, int offset, int32_t bins[PAIR_POINTS])
{
	for (int i = 0; i < PAIR_POINTS; i += LANES)
	{
		vi pair = vi_iota() + (offset * PAIR_POINTS + i);
		vf length = vf_set(1e-12F), bend = {0}, first = {0}, second = {0};

		for (int axis = 0; axis < 3; axis++)
		{
			vf step =
				vf_load(surfels->place[axis] + i + offset) - vf_load(surfels->place[axis] + i);
			vf m = vf_load(surfels->normal[axis] + i);
			vf n = vf_load(surfels->normal[axis] + i + offset);

			length += step * step;
			bend += (m - n) * (m - n);
			first += m * step;
			second -= n * step;
		}
		length = vf_sqrt(length);

		/* The strides are powers of the root of x^5 = x + 1, which spread evenly together. */
		vf half = 0.5F / length;
		vi far = dithered_bin(length * (1 / MAX_LENGTH), PAIR_LENGTH_BINS, pair, 56143);
		vi bent = dithered_bin(vf_sqrt(bend) * (1 / MAX_BEND), PAIR_BEND_BINS, pair, 48097);
		vi a = dithered_bin(first * half + 0.5F, PAIR_SLOPE_BINS, pair, 41203);
		vi b = dithered_bin(second * half + 0.5F, PAIR_SLOPE_BINS, pair, 35297);
		vi high = vi_select(a > b, a, b);
		vi slopes = (high * (high + 1) >> 1) + a + b - high;

		vi_store(bins + i, (slopes * PAIR_BEND_BINS + bent) * PAIR_LENGTH_BINS + far);
	}
}
