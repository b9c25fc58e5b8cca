/*
 * Vectors of LANES floats (vf) or 32-bit integers (vi), for *.simd.c files. C's operators work on
 * them, and a comparison gives a vi of 0 and -1. Loads and stores need no alignment.
 *
 * The kernels behind embed() give the same bytes at every width, as test/unit/kernels.c checks.
 * They are compiled without fused multiply-adds, and a sum of floats across lanes goes through a
 * WideSum.
 */
#pragma once

#include "base/cpu.h"
#include "base/half.h"

#if defined(__AVX512F__)
#include <immintrin.h>
#define LANES 16
#define INTRINSIC(name) _mm512_##name
#elif defined(__AVX2__)
#include <immintrin.h>
#define LANES 8
#define INTRINSIC(name) _mm256_##name
#define FIRST_EIGHT _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7)
#else
#ifdef __SSE2__
#include <emmintrin.h>
#endif
#define LANES 4
#endif

typedef float vf __attribute__((vector_size(4 * LANES)));
typedef int32_t vi __attribute__((vector_size(4 * LANES)));

#define SIMD_INLINE static inline __attribute__((always_inline))
#define UNROLLED_FOR(...) _Pragma("GCC unroll 16") for (__VA_ARGS__)
#define EACH_LANE(i) for (int i = 0; (i) < LANES; (i)++)

SIMD_INLINE vf
vf_load(const float *from)
{
	vf v;

	memcpy(&v, from, sizeof(v));
	return v;
}

SIMD_INLINE void
vf_store(float *to, vf v)
{
	memcpy(to, &v, sizeof(v));
}

/* The first `count` lanes, or all if count is LANES or more. The other lanes load as 0. */
SIMD_INLINE vf
vf_load_some(const float *from, int count)
{
#if LANES == 16
	return _mm512_maskz_loadu_ps(_bzhi_u32(0xffff, MIN(count, LANES)), from);
#elif LANES == 8
	return _mm256_maskload_ps(from, _mm256_cmpgt_epi32(_mm256_set1_epi32(count), FIRST_EIGHT));
#else
	vf v = {0};

	if (count >= LANES)
		return vf_load(from);
	memcpy(&v, from, count * sizeof(float));
	return v;
#endif
}

SIMD_INLINE void
vf_store_some(float *to, vf v, int count)
{
#if LANES == 16
	_mm512_mask_storeu_ps(to, _bzhi_u32(0xffff, MIN(count, LANES)), v);
#elif LANES == 8
	if (count >= LANES) /* a masked store is slow on some processors */
		vf_store(to, v);
	else
		_mm256_maskstore_ps(to, _mm256_cmpgt_epi32(_mm256_set1_epi32(count), FIRST_EIGHT), v);
#else
	if (count >= LANES)
		vf_store(to, v);
	else
		memcpy(to, &v, count * sizeof(float));
#endif
}

SIMD_INLINE vi
vi_load(const void *from)
{
	vi v;

	memcpy(&v, from, sizeof(v));
	return v;
}

SIMD_INLINE void
vi_store(void *to, vi v)
{
	memcpy(to, &v, sizeof(v));
}

SIMD_INLINE vf
vf_set(float value)
{
	return value - (vf){0};
}

SIMD_INLINE vi
vi_set(int32_t value)
{
	return value + (vi){0};
}

/* 0, 1, 2, ... */
SIMD_INLINE vi
vi_iota(void)
{
	return vi_load((const int32_t[]){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15});
}

SIMD_INLINE vf
vf_from_int(vi v)
{
	return __builtin_convertvector(v, vf);
}

/* Rounds towards zero. */
SIMD_INLINE vi
vi_from_float(vf v)
{
	return __builtin_convertvector(v, vi);
}

SIMD_INLINE vi
vi_select(vi mask, vi yes, vi no)
{
	return (mask & yes) | (~mask & no);
}

SIMD_INLINE vf
vf_select(vi mask, vf yes, vf no)
{
	return (vf) vi_select(mask, (vi) yes, (vi) no);
}

/* v where the mask is set, and 0 elsewhere. */
SIMD_INLINE vf
vf_keep(vi mask, vf v)
{
	return (vf) (mask & (vi) v);
}

SIMD_INLINE vf
vf_abs(vf v)
{
	return (vf) ((vi) v & INT32_MAX);
}

/* The magnitude, which is not negative, with the sign of v. */
SIMD_INLINE vf
vf_with_sign(vf magnitude, vf v)
{
	return (vf) ((vi) magnitude | ((vi) v & INT32_MIN));
}

SIMD_INLINE vf
vf_min(vf a, vf b)
{
#ifdef INTRINSIC
	return INTRINSIC(min_ps)(a, b);
#else
	return vf_select(a < b, a, b);
#endif
}

SIMD_INLINE vf
vf_max(vf a, vf b)
{
#ifdef INTRINSIC
	return INTRINSIC(max_ps)(a, b);
#else
	return vf_select(a > b, a, b);
#endif
}

SIMD_INLINE vf
vf_sqrt(vf v)
{
#ifdef INTRINSIC
	return INTRINSIC(sqrt_ps)(v);
#else
	EACH_LANE(i)
		v[i] = sqrtf(v[i]);
	return v;
#endif
}

/* Bit i is set where lane i of the mask is. */
SIMD_INLINE uint32_t
vi_bits(vi mask)
{
#if LANES == 16
	return _mm512_movepi32_mask((__m512i) mask);
#elif LANES == 8
	return (uint32_t) _mm256_movemask_ps((vf) mask);
#else
	return (mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8);
#endif
}

/* Stores the lanes whose bits are set, and counts them. It may overwrite a vector's worth. */
SIMD_INLINE int
vi_store_chosen(int32_t *to, vi values, uint32_t bits)
{
#if LANES == 16
	vi_store(to, (vi) _mm512_maskz_compress_epi32((__mmask16) bits, (__m512i) values));
#elif LANES == 8
	static const int32_t set_bits[16][4] = {
		{0}, {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
		{3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
	vf packed =
		_mm256_permutevar_ps((vf) values, _mm256_loadu2_m128i((const void *) set_bits[bits >> 4],
															  (const void *) set_bits[bits & 15]));

	_mm_storeu_ps((float *) to, _mm256_castps256_ps128(packed));
	_mm_storeu_ps((float *) to + __builtin_popcount(bits & 15), _mm256_extractf128_ps(packed, 1));
#else
	int count = 0;

	EACH_LANE(i)
	{
		to[count] = values[i];
		count += (int) (bits >> i & 1);
	}
#endif
	return __builtin_popcount(bits);
}

/* Writes a[0], b[0], a[1], b[1] and so on. */
SIMD_INLINE void
vf_interleave(vf a, vf b, vf out[2])
{
#if LANES == 16
	out[0] = __builtin_shufflevector(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
	out[1] =
		__builtin_shufflevector(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
#elif LANES == 8
	out[0] = __builtin_shufflevector(a, b, 0, 8, 1, 9, 2, 10, 3, 11);
	out[1] = __builtin_shufflevector(a, b, 4, 12, 5, 13, 6, 14, 7, 15);
#else
	out[0] = __builtin_shufflevector(a, b, 0, 4, 1, 5);
	out[1] = __builtin_shufflevector(a, b, 2, 6, 3, 7);
#endif
}

/* Adds the upper half to the lower until one lane is left. */
SIMD_INLINE float
vf_sum(vf v)
{
#if LANES == 16
	__m256 eight = _mm512_castps512_ps256(v) + _mm512_extractf32x8_ps(v, 1);
#elif LANES == 8
	__m256 eight = v;
#endif
#if LANES > 4
	__m128 four = _mm256_castps256_ps128(eight) + _mm256_extractf128_ps(eight, 1);
#else
	vf four = v;
#endif
	return (four[0] + four[2]) + (four[1] + four[3]);
}

#define WIDEST_LANES 16
#define WIDE_PARTS (WIDEST_LANES / LANES)

/* A sum in the lanes of the widest vector, which rounds alike at every width. Start it with {0}. */
typedef struct WideSum
{
	vf parts[WIDE_PARTS];
} WideSum;

/* `place` is that of the first lane among all the terms, and a multiple of LANES. */
SIMD_INLINE void
wide_add(WideSum *sum, size_t place, vf terms)
{
	sum->parts[place / LANES % WIDE_PARTS] += terms;
}

SIMD_INLINE float
wide_total(WideSum sum)
{
	for (int half = WIDE_PARTS / 2; half > 0; half /= 2)
		for (int i = 0; i < half; i++)
			sum.parts[i] += sum.parts[i + half];
	return vf_sum(sum.parts[0]);
}

SIMD_INLINE float
vf_largest(vf v)
{
#if LANES == 16
	return _mm512_reduce_max_ps(v);
#else
#if LANES == 8
	v = vf_max(v, _mm256_permute2f128_ps(v, v, 1));
#endif
	return MAX(MAX(v[0], v[2]), MAX(v[1], v[3]));
#endif
}

SIMD_INLINE vf
vf_gather(const float *table, vi index)
{
#if LANES == 16
	return _mm512_i32gather_ps((__m512i) index, table, 4);
#elif LANES == 8
	return _mm256_i32gather_ps(table, (__m256i) index, 4);
#else
	return (vf){table[index[0]], table[index[1]], table[index[2]], table[index[3]]};
#endif
}

SIMD_INLINE vf
vf_load_half(const void *from)
{
#if LANES == 16
	return _mm512_cvtph_ps(_mm256_loadu_si256(from));
#elif LANES == 8
	return _mm256_cvtph_ps(_mm_loadu_si128(from));
#else
	uint16_t h[LANES];

	memcpy(h, from, sizeof(h));

	vi bits = {h[0], h[1], h[2], h[3]};

	return vf_with_sign((vf) ((bits & 0x7fff) << 13) * 0x1p112F, (vf) (bits > 0x7fff));
#endif
}

SIMD_INLINE void
vf_store_half(uint16_t *to, vf v)
{
#if LANES == 16
	_mm256_storeu_si256((void *) to, _mm512_cvtps_ph(v, _MM_FROUND_TO_NEAREST_INT));
#elif LANES == 8
	_mm_storeu_si128((void *) to, _mm256_cvtps_ph(v, _MM_FROUND_TO_NEAREST_INT));
#else
	EACH_LANE(i)
		to[i] = float_to_half(v[i]);
#endif
}

/* Stores a and then b, rounded to the nearest integers, which must fit; ties go to the even one. */
SIMD_INLINE void
vf_store_int16(int16_t *to, vf a, vf b)
{
#ifdef INTRINSIC
	/* Packing takes four numbers from each in turn. */
	vi packed = (vi) INTRINSIC(packs_epi32)(INTRINSIC(cvtps_epi32)(a), INTRINSIC(cvtps_epi32)(b));
#if LANES == 16
	vi_store(to, __builtin_shufflevector(packed, packed, 0, 1, 4, 5, 8, 9, 12, 13, 2, 3, 6, 7, 10,
										 11, 14, 15));
#else
	vi_store(to, __builtin_shufflevector(packed, packed, 0, 1, 4, 5, 2, 3, 6, 7));
#endif
#else
	/* A float as large as this has no bits for a fraction. */
	vi first = vi_from_float((a + 0x1.8p23F) - 0x1.8p23F);
	vi second = vi_from_float((b + 0x1.8p23F) - 0x1.8p23F);

	EACH_LANE(i)
	{
		to[i] = (int16_t) first[i];
		to[LANES + i] = (int16_t) second[i];
	}
#endif
}

/* Bit i is set where number i of 64 reaches the threshold. */
SIMD_INLINE uint64_t
vf_block_at_least(const float *block, float threshold)
{
	uint64_t bits = 0;

#if LANES == 8
	for (int i = 0; i < 64; i += 32)
	{
		__m256i masks[4];

		for (int v = 0; v < 4; v++)
			masks[v] = (__m256i) (vf_load(block + i + (ptrdiff_t) v * LANES) >= threshold);

		vi bytes = (vi) _mm256_packs_epi16(_mm256_packs_epi32(masks[0], masks[1]),
										   _mm256_packs_epi32(masks[2], masks[3]));

		bytes = __builtin_shufflevector(bytes, bytes, 0, 4, 1, 5, 2, 6, 3, 7);
		bits |= (uint64_t) (uint32_t) _mm256_movemask_epi8((__m256i) bytes) << i;
	}
#else
	for (int i = 0; i < 64; i += LANES)
		bits |= (uint64_t) vi_bits(vf_load(block + i) >= threshold) << i;
#endif
	return bits;
}

/* Each lane of a and b holds two 16-bit integers; adds the two products to the lane of sum. */
SIMD_INLINE vi
vi_dot16(vi sum, vi a, vi b)
{
#if LANES == 16
	/* GCC 12 copies the sum to another register around each use of the intrinsic. */
	__asm__("vpdpwssd %2, %1, %0" : "+v"(sum) : "v"(a), "v"(b));
	return sum;
#elif LANES == 8
	return sum + (vi) _mm256_madd_epi16((__m256i) a, (__m256i) b);
#elif defined(__SSE2__)
	return sum + (vi) _mm_madd_epi16((__m128i) a, (__m128i) b);
#else
	return sum + (a << 16 >> 16) * (b << 16 >> 16) + (a >> 16) * (b >> 16);
#endif
}

/* 2 * LANES signed bytes, as the pairs of 16-bit integers that vi_dot16() takes. */
SIMD_INLINE vi
vi_load_bytes(const void *from)
{
#if LANES == 16
	return (vi) _mm512_cvtepi8_epi16(_mm256_loadu_si256(from));
#elif LANES == 8
	return (vi) _mm256_cvtepi8_epi16(_mm_loadu_si128(from));
#else
	int16_t wide[2 * LANES];

	for (int i = 0; i < 2 * LANES; i++)
		wide[i] = (int16_t) ((const int8_t *) from)[i];
	return vi_load(wide);
#endif
}

SIMD_INLINE int32_t
vi_sum(vi v)
{
#if LANES == 16
	return _mm512_reduce_add_epi32((__m512i) v);
#else
#if LANES == 8
	v += (vi) _mm256_permute2x128_si256((__m256i) v, (__m256i) v, 1);
#endif
	return (v[0] + v[2]) + (v[1] + v[3]);
#endif
}

/* e^x for x <= 0, to a relative error of 1e-6; about 1e-38 below -87. */
SIMD_INLINE vf
vf_exp(vf x)
{
	x = vf_max(x, vf_set(-87));

	vi power = vi_from_float(x * (float) M_LOG2E - 0.5F);
	vf r = x - vf_from_int(power) * 0.693359375F + vf_from_int(power) * 2.12194440e-4F;
	vf series =
		1 + r * (1 + r * (0.5F + r * (1.0F / 6 + r * (1.0F / 24 + r * (1.0F / 120 + r / 720)))));

	return series * (vf) ((power + 127) << 23);
}

/* atan2 as a share of a turn, from 0 to 1, to within 4e-5. */
SIMD_INLINE vf
vf_turns(vf dy, vf dx)
{
	vf across = vf_abs(dx), down = vf_abs(dy);
	vf t = vf_min(across, down) / (vf_max(across, down) + 1e-20F), s = t * t;
	vf turns = t * (0.15902925F + s * (-0.05111659F + s * (0.02327915F + s * -0.00620499F)));

	turns = vf_select(down > across, 0.25F - turns, turns);
	turns = vf_select(dx < 0, 0.5F - turns, turns);
	return vf_select(dy < 0, 1 - turns, turns);
}
