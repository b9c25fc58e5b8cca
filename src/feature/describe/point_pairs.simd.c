#include "feature/describe/point_pairs.h"

#include "base/simd.h"

/* Anything steeper is a jump. */
#define MAX_SLOPE 5.0F

#define MAX_LENGTH 2.2F
#define MAX_BEND 1.9F

/* A place holds a pixel's row above its column. */
#define COLUMN_BITS 16

/* Lists the pixels of every other row that have a normal, with their areas, and counts them. */
static int
list_areas(const Image *heights, int32_t *places, float *areas)
{
	ptrdiff_t down = (ptrdiff_t) SURFEL_REACH * heights->width;
	int count = 0, end = heights->width - SURFEL_REACH;

	for (int y = SURFEL_REACH; y < heights->height - SURFEL_REACH; y += 2)
		for (int x = SURFEL_REACH; x < end; x += LANES)
		{
			const float *at = image_row(heights, y) + x;
			vf left = vf_load_some(at - SURFEL_REACH, end - x);
			vf right = vf_load_some(at + SURFEL_REACH, end - x);
			vf above = vf_load_some(at - down, end - x), below = vf_load_some(at + down, end - x);
			vf least = vf_min(vf_min(vf_min(left, right), vf_min(above, below)),
							  vf_load_some(at, end - x));
			vf dx = (right - left) * (0.5F / SURFEL_REACH);
			vf dy = (below - above) * (0.5F / SURFEL_REACH);
			vf slope = dx * dx + dy * dy;
			uint32_t lanes = vi_bits((least > 0) & (slope < MAX_SLOPE * MAX_SLOPE));

			(void) vi_store_chosen((int32_t *) areas + count, (vi) vf_sqrt(1 + slope), lanes);
			count += vi_store_chosen(places + count, vi_iota() + (y << COLUMN_BITS | x), lanes);
		}
	return count;
}

bool
Kernel(draw_by_area)(const Image *heights, Drawn drawn[PAIR_POINTS])
{
	ScratchMark mark = scratch_mark();
	size_t room = image_area(heights) / 2 + LANES;
	int32_t *places = scratch_alloc(room, sizeof(int32_t));
	float *areas = scratch_alloc(room, sizeof(float));
	int count = list_areas(heights, places, areas);
	double *before = scratch_alloc(count, sizeof(double)), total = 0;
	int32_t *shares = scratch_alloc(count, sizeof(int32_t));
	int32_t last[PAIR_POINTS + 1] = {0};

	for (int i = 0; i < count; i++)
	{
		before[i] = total;
		total += areas[i];
	}

	/* Point p is the last pixel that starts before the middle of share p. A search would branch. */
	for (int i = 0; i < count; i++)
		shares[i] = (int32_t) (before[i] * PAIR_POINTS / total + 0.5);
	for (int i = 0; i < count; i++)
		last[shares[i]] = i;
	for (int p = 0, i = 0; p < PAIR_POINTS && count > 0; p++)
	{
		i = MAX(i, last[p]);
		drawn[p] =
			(Drawn){places[i] & ((1 << COLUMN_BITS) - 1), places[i] >> COLUMN_BITS, areas[i]};
	}
	scratch_release(mark);
	return count > 0;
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
