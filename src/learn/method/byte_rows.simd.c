#include "learn/method/byte_rows.h"

#include "base/simd.h"

/* Independent sums, enough to hide the latency of a multiply-add. */
#define CHAINS 4

typedef struct Run
{
	const int8_t *numbers;
	int count;
	float unit;
} Run;

SIMD_INLINE Run
run_at(const void *row, int dim, int first)
{
	const float *units = row;

	return (Run){(const int8_t *) (units + byte_row_units(dim)) + first, MIN(BYTE_RUN, dim - first),
				 units[first / BYTE_RUN]};
}

SIMD_INLINE vf
load_numbers(const int8_t *from)
{
#if LANES == 16
	return vf_from_int((vi) _mm512_cvtepi8_epi32(_mm_loadu_si128((const void *) from)));
#elif LANES == 8
	return vf_from_int((vi) _mm256_cvtepi8_epi32(_mm_loadl_epi64((const void *) from)));
#else
	return (vf){from[0], from[1], from[2], from[3]};
#endif
}

void
Kernel(byte_row_pack)(const float *x, int dim, void *row)
{
	float *units = memset(row, 0, byte_row_size(dim));
	int8_t *restrict numbers = (int8_t *) (units + byte_row_units(dim));

	for (int first = 0; first < dim; first += BYTE_RUN)
	{
		int end = MIN(first + BYTE_RUN, dim);
		vf largest = vf_set(1e-20F);

		for (int i = first; i < end; i += LANES)
			largest = vf_max(largest, vf_abs(vf_load_some(x + i, end - i)));

		float unit = units[first / BYTE_RUN] = vf_largest(largest) / INT8_MAX, factor = 1 / unit;

		for (int i = first; i < end; i++)
			numbers[i] = (int8_t) (int) (x[i] * factor + copysignf(0.5F, x[i]));
	}
}

float
Kernel(byte_row_dot)(const void *row, int dim, const float *weights)
{
	float total = 0;

	for (int first = 0; first < dim; first += BYTE_RUN, weights += BYTE_RUN)
	{
		Run run = run_at(row, dim, first);
		vf sums[CHAINS] = {0};
		int i = 0;

		while (i + CHAINS * LANES <= run.count)
			for (int c = 0; c < CHAINS; c++, i += LANES)
				sums[c] += load_numbers(run.numbers + i) * vf_load(weights + i);

		float sum = vf_sum((sums[0] + sums[1]) + (sums[2] + sums[3]));

		for (; i < run.count; i++)
			sum += (float) run.numbers[i] * weights[i];
		total += sum * run.unit;
	}
	return total;
}

SIMD_INLINE void
write_scaled(const void *row, int dim, float factor, bool add, float *out)
{
	for (int first = 0; first < dim; first += BYTE_RUN, out += BYTE_RUN)
	{
		Run run = run_at(row, dim, first);
		float scale = factor * run.unit;
		int i = 0;

		for (; i + LANES <= run.count; i += LANES)
			vf_store(out + i,
					 scale * load_numbers(run.numbers + i) + (add ? vf_load(out + i) : (vf){0}));
		for (; i < run.count; i++)
			out[i] = scale * (float) run.numbers[i] + (add ? out[i] : 0);
	}
}

void
Kernel(byte_row_floats)(const void *row, int dim, float *out)
{
	write_scaled(row, dim, 1, false, out);
}

void
Kernel(byte_row_add)(const void *row, int dim, float factor, float *weights)
{
	write_scaled(row, dim, factor, true, weights);
}
