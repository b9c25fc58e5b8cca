#include "feature/detect/extrema.h"

#include "base/simd.h"

SIMD_INLINE vf
load_samples(const Image *layer, bool differences, ptrdiff_t at)
{
	vf value = vf_load(layer[0].pixels + at);

	return differences ? vf_load(layer[1].pixels + at) - value : value;
}

/* Each lane's neighbours to the left and right. At the ends, it is its own. */
#if LANES == 16
#define LEFT_LANES 0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14
#define RIGHT_LANES 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 15
#elif LANES == 8
#define LEFT_LANES 0, 0, 1, 2, 3, 4, 5, 6
#define RIGHT_LANES 1, 2, 3, 4, 5, 6, 7, 7
#else
#define LEFT_LANES 0, 0, 1, 2
#define RIGHT_LANES 1, 2, 3, 3
#endif
#define BESIDE(v, lanes) __builtin_shufflevector(v, v, lanes)

/* A sieve that sees only one vector's columns, and lets ties through. */
SIMD_INLINE uint32_t
candidate_lanes(const Image *layer, bool differences, ptrdiff_t at, float threshold)
{
	vf centre = load_samples(layer, differences, at);
	vi strong = (differences ? vf_abs(centre) : centre) > threshold;
	vf high = centre;
	vf low = centre;

	if (!vi_bits(strong))
		return 0;
	for (ptrdiff_t dy = -1; dy <= 1; dy++)
		for (int step = -1; step <= 1; step++)
		{
			vf value = load_samples(layer + step, differences, at + dy * layer->width);

			high = vf_max(high, value);
			low = vf_min(low, value);
		}
	high = vf_max(high, vf_max(BESIDE(high, LEFT_LANES), BESIDE(high, RIGHT_LANES)));
	low = vf_min(low, vf_min(BESIDE(low, LEFT_LANES), BESIDE(low, RIGHT_LANES)));
	return vi_bits(strong & (vf_select(centre > 0, high, low) == centre));
}

/* Of equal neighbours, as at the centre of a symmetric blob, the first counts. */
static bool
is_extreme(const Stack *stack, int x, int y, int layer, float threshold)
{
	float centre = stack_sample(stack, x, y, layer);
	float sign = stack->differences && centre < 0 ? -1 : 1;
	float before = threshold;
	float after = threshold;

#pragma GCC unroll 27
	for (int i = 0; i < 27; i++)
	{
		float other =
			sign * stack_sample(stack, x + i % 3 - 1, y + i / 3 % 3 - 1, layer + i / 9 - 1);

		if (i < 13)
			before = MAX(before, other);
		else
			after = MAX(after, other);
	}
	return sign * centre > before && sign * centre >= after;
}

int
Kernel(extreme_samples)(const Stack *stack, int layer, int y, float threshold,
						int *restrict columns)
{
	const Image *image = &stack->images[layer];
	int end = image->width - 1;
	int count = 0;

	for (int x = 0; x < end; x += LANES)
	{
		/* The last vector overlaps the one before. A row too short for one is tried in full. */
		int start = MIN(x, image->width - LANES);
		ptrdiff_t at = (ptrdiff_t) y * image->width + start;
		uint32_t lanes = (1U << LANES) - 1;

		if (start >= 0)
			lanes = stack->differences ? candidate_lanes(image, true, at, threshold)
									   : candidate_lanes(image, false, at, threshold);
		for (lanes >>= x - start; lanes; lanes &= lanes - 1)
		{
			int column = x + __builtin_ctz(lanes);

			if (column > 0 && column < end && is_extreme(stack, column, y, layer, threshold))
				columns[count++] = column;
		}
	}
	return count;
}
