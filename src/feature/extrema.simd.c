#include "feature/extrema.h"

#include "base/simd.h"

SIMD_INLINE vf
load_samples(const Image *layer, bool differences, ptrdiff_t at)
{
	vf value = vf_load(layer[0].pixels + at);

	return differences ? vf_load(layer[1].pixels + at) - value : value;
}

/* The lanes that no neighbour in one layer exceeds, once all take the centre's sign. */
SIMD_INLINE vi
unbeaten_in(const Image *layer, bool differences, ptrdiff_t at, vf centre)
{
	vf highest = centre;
	vf lowest = centre;

	for (ptrdiff_t dy = -1; dy <= 1; dy++)
		for (int dx = -1; dx <= 1; dx++)
		{
			vf value = load_samples(layer, differences, at + dy * layer->width + dx);

			highest = vf_max(highest, value);
			lowest = vf_min(lowest, value);
		}
	return vf_select(centre > 0, highest, lowest) == centre;
}

/* A sieve that lets ties through: is_extreme() has the last word. */
SIMD_INLINE uint32_t
candidate_lanes(const Image *layer, bool differences, ptrdiff_t at, float threshold)
{
	vf centre = load_samples(layer, differences, at);
	uint32_t lanes = vi_bits((differences ? vf_abs(centre) : centre) > threshold);

	if (lanes)
		lanes &= vi_bits(unbeaten_in(layer, differences, at, centre));
	if (lanes)
		lanes &= vi_bits(unbeaten_in(layer - 1, differences, at, centre) &
						 unbeaten_in(layer + 1, differences, at, centre));
	return lanes;
}

/* Of equal neighbours, as at the centre of a symmetric blob, the first counts. */
static bool
is_extreme(const Stack *stack, int x, int y, int layer, float threshold)
{
	float centre = stack_sample(stack, x, y, layer);
	float sign = stack->differences && centre < 0 ? -1 : 1;

	if (!(sign * centre > threshold))
		return false;
#pragma GCC unroll 27
	for (int i = 0; i < 27; i++)
	{
		float other = stack_sample(stack, x + i % 3 - 1, y + i / 3 % 3 - 1, layer + i / 9 - 1);

		if (i < 13 ? sign * other >= sign * centre : sign * other > sign * centre)
			return false;
	}
	return true;
}

int
KERNEL(extreme_samples)(const Stack *stack, int layer, int y, float threshold, int *columns)
{
	const Image *image = &stack->images[layer];
	int end = image->width - 1;
	int count = 0;

	for (int x = 1; x < end; x += LANES)
	{
		/* The last vector overlaps the one before. A row too short for one is tried in full. */
		int start = MIN(x, end - LANES);
		ptrdiff_t at = (ptrdiff_t) y * image->width + start;
		uint32_t lanes = (1U << LANES) - 1;

		if (start >= 1)
			lanes = stack->differences ? candidate_lanes(image, true, at, threshold)
									   : candidate_lanes(image, false, at, threshold);
		for (lanes >>= x - start; lanes; lanes &= lanes - 1)
		{
			int column = x + __builtin_ctz(lanes);

			if (is_extreme(stack, column, y, layer, threshold))
				columns[count++] = column;
		}
	}
	return count;
}
