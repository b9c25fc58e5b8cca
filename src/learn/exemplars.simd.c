#include "learn/exemplars.h"

#include "base/simd.h"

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
KERNEL(exemplar_centred)(const Exemplars *exemplars, size_t row, int first, int count, float *out)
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

SIMD_INLINE float
distance(const void *values, bool half, size_t start, const float *x, int dim)
{
	vf sums[4] = {0};
	int i = 0;

	if (dim < LANES)
	{
		float sum = 0;

		for (; i < dim; i++)
		{
			float gap = load_one(values, half, start + i) - x[i];

			sum += gap * gap;
		}
		return sum;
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
	return vf_sum((sums[0] + sums[1]) + (sums[2] + sums[3]));
}

void
KERNEL(exemplar_distances)(const Exemplars *exemplars, size_t first, size_t count, const float *x,
						   float *out)
{
	const void *values = exemplars->values;
	int dim = exemplars->dim;

	if (exemplars->half)
		for (size_t r = 0; r < count; r++)
			out[r] = distance(values, true, (first + r) * dim, x, dim);
	else
		for (size_t r = 0; r < count; r++)
			out[r] = distance(values, false, (first + r) * dim, x, dim);
}
