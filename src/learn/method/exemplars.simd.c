#include "learn/method/exemplars.h"

#include "base/simd.h"

#define FOUR_FROM(i) i, (i) + 2, (i) + 4, (i) + 6
#if LANES == 16
#define EVERY_SECOND(i) FOUR_FROM(i), FOUR_FROM((i) + 8), FOUR_FROM((i) + 16), FOUR_FROM((i) + 24)
#elif LANES == 8
#define EVERY_SECOND(i) FOUR_FROM(i), FOUR_FROM((i) + 8)
#else
#define EVERY_SECOND(i) FOUR_FROM(i)
#endif

SIMD_INLINE vf
load(const void *values, bool half, size_t at)
{
	return half ? vf_load_half((const uint16_t *) values + at)
				: vf_load((const float *) values + at);
}

SIMD_INLINE float
load_one(const void *values, bool half, size_t at)
{
	return half ? half_to_float(((const uint16_t *) values)[at]) : ((const float *) values)[at];
}

void
Kernel(exemplar_centred)(const Exemplars *exemplars, size_t row, int first, int count, float *out)
{
	const void *values = exemplars->values;
	const float *centre = exemplars->centre + first;
	size_t start = row * exemplars->dim + first;
	bool half = exemplars->half;

	if (count < LANES)
	{
		for (int i = 0; i < count; i++)
			out[i] = load_one(values, half, start + i) - centre[i];
		return;
	}
	for (int next = 0; next < count; next += LANES)
	{
		int i = MIN(next, count - LANES);

		vf_store(out + i, load(values, half, start + i) - vf_load(centre + i));
	}
}

/* The lanes sum to the squared distance. */
SIMD_INLINE vf
squared_gaps(const void *values, bool half, size_t start, const float *x, int dim)
{
	vf sums[4] = {0};
	int i = 0;

	if (dim < LANES)
	{
		vf gap = {0};

		for (; half && i < dim; i++)
			gap[i] = load_one(values, true, start + i);
		gap =
			(half ? gap : vf_load_some((const float *) values + start, dim)) - vf_load_some(x, dim);
		return gap * gap;
	}
	for (; i + 4 * LANES <= dim; i += 4 * LANES)
		for (int v = 0, at = i; v < 4; v++, at += LANES)
		{
			vf gap = load(values, half, start + at) - vf_load(x + at);

			sums[v] += gap * gap;
		}

	/* The last load reaches back over numbers that are already counted. */
	for (; i < dim; i += LANES)
	{
		int at = MIN(i, dim - LANES);
		vf gap = vf_keep(vi_iota() >= i - at, load(values, half, start + at) - vf_load(x + at));

		sums[0] += gap * gap;
	}
	return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

/* The sums of neighbouring lanes, of a and then of b. */
SIMD_INLINE vf
fold(vf a, vf b)
{
	return __builtin_shufflevector(a, b, EVERY_SECOND(0)) +
		   __builtin_shufflevector(a, b, EVERY_SECOND(1));
}

/* Summing the lanes of many rows together takes a third of the steps. */
SIMD_INLINE void
distances(const void *values, bool half, size_t first, size_t count, const float *x, int dim,
		  float *out)
{
	size_t r = 0;

	for (; r + LANES <= count; r += LANES)
	{
		vf rows[LANES];

		EACH_LANE(i)
			rows[i] = squared_gaps(values, half, (first + r + i) * dim, x, dim);
		for (size_t left = LANES / 2; left > 0; left /= 2)
			for (size_t i = 0; i < left; i++)
				rows[i] = fold(rows[2 * i], rows[2 * i + 1]);
		vf_store(out + r, rows[0]);
	}
	for (; r < count; r++)
		out[r] = vf_sum(squared_gaps(values, half, (first + r) * dim, x, dim));
}

void
Kernel(exemplar_distances)(const Exemplars *exemplars, size_t first, size_t count, const float *x,
						   float *out)
{
	if (exemplars->half)
		distances(exemplars->values, true, first, count, x, exemplars->dim, out);
	else
		distances(exemplars->values, false, first, count, x, exemplars->dim, out);
}
