#include "linalg/vector.h"

#include "base/simd.h"

/* Independent sums, enough to hide the latency of a multiply-add. */
#define CHAINS 4

typedef enum Source
{
	FLOATS,
	HALVES
} Source;

SIMD_INLINE vf
load(Source source, const void *array, size_t i)
{
	return source == HALVES ? vf_load_half((const uint16_t *) array + i)
							: vf_load((const float *) array + i);
}

SIMD_INLINE float
item(Source source, const void *array, size_t i)
{
	return source == HALVES ? half_to_float(((const uint16_t *) array)[i])
							: ((const float *) array)[i];
}

#define TERM(difference, x, y) ((difference) ? ((x) - (y)) * ((x) - (y)) : (x) * (y))

SIMD_INLINE float
sum_terms(bool difference, Source source, const void *a, const float *b, size_t n)
{
	WideSum sums[CHAINS] = {0};
	size_t i = 0;

	while (i + (size_t) CHAINS * WIDEST_LANES <= n)
		for (int c = 0; c < CHAINS; c++)
			for (int p = 0; p < WIDE_PARTS; p++, i += LANES)
				sums[c].parts[p] += TERM(difference, load(source, a, i), vf_load(b + i));
	while (i + WIDEST_LANES <= n)
		for (int p = 0; p < WIDE_PARTS; p++, i += LANES)
			sums[0].parts[p] += TERM(difference, load(source, a, i), vf_load(b + i));
	for (int p = 0; p < WIDE_PARTS; p++)
		sums[0].parts[p] =
			(sums[0].parts[p] + sums[1].parts[p]) + (sums[2].parts[p] + sums[3].parts[p]);

	float sum = wide_total(sums[0]);

	for (; i < n; i++)
		sum += TERM(difference, item(source, a, i), b[i]);
	return sum;
}

float
Kernel(dot)(const float *a, const float *b, size_t n)
{
	return sum_terms(false, FLOATS, a, b, n);
}

float
Kernel(dot_half)(const uint16_t *a, const float *b, size_t n)
{
	return sum_terms(false, HALVES, a, b, n);
}

/* Memory delivers several streams faster than one, and faster still if asked this far ahead. */
#define STREAMS 4
#define HALVES_AHEAD 512

void
Kernel(multiply_half)(const uint16_t *a, size_t rows, const float *b, size_t n, float *out)
{
	size_t whole = n - n % WIDEST_LANES, r = 0;

	for (; r + STREAMS <= rows; r += STREAMS, a += STREAMS * n)
	{
		WideSum sums[STREAMS] = {0};

		for (size_t i = 0; i < whole; i += WIDEST_LANES)
			UNROLLED_FOR(size_t s = 0; s < STREAMS; s++)
			{
				__builtin_prefetch(a + s * n + i + HALVES_AHEAD);
				for (size_t p = 0, at = i; p < WIDE_PARTS; p++, at += LANES)
					sums[s].parts[p] += vf_load_half(a + s * n + at) * vf_load(b + at);
			}
		UNROLLED_FOR(size_t s = 0; s < STREAMS; s++)
			out[r + s] =
				wide_total(sums[s]) + Kernel(dot_half)(a + s * n + whole, b + whole, n - whole);
	}
	for (; r < rows; r++, a += n)
		out[r] = Kernel(dot_half)(a, b, n);
}

int32_t
Kernel(dot_bytes)(const int8_t *a, const int8_t *b, size_t n)
{
	const size_t step = sizeof(vi) / sizeof(int16_t);
	vi sums[2] = {0};
	size_t i = 0;

	while (i + 2 * step <= n)
		for (int c = 0; c < 2; c++, i += step)
			sums[c] = vi_dot16(sums[c], vi_load_bytes(a + i), vi_load_bytes(b + i));

	int32_t sum = vi_sum(sums[0] + sums[1]);

	for (; i < n; i++)
		sum += a[i] * b[i];
	return sum;
}

float
Kernel(squared_distance)(const float *a, const float *b, size_t n)
{
	return sum_terms(true, FLOATS, a, b, n);
}

SIMD_INLINE void
add_terms(float *y, float factor, Source source, const void *x, size_t n)
{
	size_t i = 0;

	for (; i + LANES <= n; i += LANES)
		vf_store(y + i, vf_load(y + i) + factor * load(source, x, i));
	for (; i < n; i++)
		y[i] += factor * item(source, x, i);
}

void
Kernel(add_scaled)(float *y, float factor, const float *x, size_t n)
{
	add_terms(y, factor, FLOATS, x, n);
}

void
Kernel(add_scaled_half)(float *y, float factor, const uint16_t *x, size_t n)
{
	add_terms(y, factor, HALVES, x, n);
}

void
Kernel(add_products)(float *restrict y, const float *a, const float *b, size_t n)
{
	for (size_t i = 0; i < n; i++)
		y[i] += a[i] * b[i];
}

float
Kernel(add_difference)(float *y, const float *a, const float *b, size_t n)
{
	WideSum squares = {0};
	size_t i = 0;

	while (i + WIDEST_LANES <= n)
		for (int p = 0; p < WIDE_PARTS; p++, i += LANES)
		{
			vf difference = vf_load(a + i) - vf_load(b + i);

			squares.parts[p] += difference * difference;
			vf_store(y + i, vf_load(y + i) + difference);
		}

	float sum = wide_total(squares);

	for (; i < n; i++)
	{
		sum += (a[i] - b[i]) * (a[i] - b[i]);
		y[i] += a[i] - b[i];
	}
	return sum;
}

void
Kernel(scale)(float *x, float factor, size_t n)
{
	for (size_t i = 0; i < n; i++)
		x[i] *= factor;
}

float
Kernel(normalise)(float *x, size_t n)
{
	float length = sqrtf(Kernel(dot)(x, x, n));

	if (length > 0)
		Kernel(scale)(x, 1 / length, n);
	return length;
}

void
Kernel(signed_sqrt)(float *x, size_t n)
{
	for (size_t i = 0; i < n; i++)
		x[i] = copysignf(sqrtf(fabsf(x[i])), x[i]);
}

void
Kernel(halves_to_floats)(const uint16_t *x, size_t n, float *out)
{
	size_t i = 0;

	for (; i + LANES <= n; i += LANES)
		vf_store(out + i, vf_load_half(x + i));
	for (; i < n; i++)
		out[i] = half_to_float(x[i]);
}

void
Kernel(floats_to_halves)(const float *x, size_t n, uint16_t *out)
{
	size_t i = 0;

	for (; i + LANES <= n; i += LANES)
		vf_store_half(out + i, vf_min(vf_max(vf_load(x + i), vf_set(-HALF_MAX)), vf_set(HALF_MAX)));
	for (; i < n; i++)
		out[i] = float_to_half(CLAMP(x[i], -HALF_MAX, HALF_MAX));
}

bool
Kernel(floats_finite)(const float *x, size_t n)
{
	int bad = 0;

	for (size_t i = 0; i < n; i++)
		bad |= !(fabsf(x[i]) < INFINITY);
	return !bad;
}

bool
Kernel(halves_finite)(const uint16_t *x, size_t n)
{
	uint16_t carries = 0;

	/* Only the highest exponent carries into the sign. */
	for (size_t i = 0; i < n; i++)
		carries |= (uint16_t) ((x[i] & 0x7c00) + 0x0400);
	return carries < 0x8000;
}
