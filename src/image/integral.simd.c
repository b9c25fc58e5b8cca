#include "image/integral.h"

#include "base/simd.h"

typedef uint32_t vu __attribute__((vector_size(4 * LANES)));

/* Lane i gets the sum of lanes 0 to i. */
SIMD_INLINE vi
running_sum(vi v)
{
#if LANES == 16
	v += (vi) _mm512_alignr_epi32((__m512i) v, _mm512_setzero_si512(), 15);
	v += (vi) _mm512_alignr_epi32((__m512i) v, _mm512_setzero_si512(), 14);
	v += (vi) _mm512_alignr_epi32((__m512i) v, _mm512_setzero_si512(), 12);
	return v + (vi) _mm512_alignr_epi32((__m512i) v, _mm512_setzero_si512(), 8);
#elif LANES == 8
	v += (vi) _mm256_slli_si256((__m256i) v, 4);
	v += (vi) _mm256_slli_si256((__m256i) v, 8);
	return v + __builtin_shufflevector(v, (vi){0}, 8, 8, 8, 8, 3, 3, 3, 3);
#else
	v += (vi){0, v[0], v[1], v[2]};
	return v + (vi){0, 0, v[0], v[1]};
#endif
}

void
Kernel(integrate_row)(const float *line, float units, int count, const uint32_t *above,
					  uint32_t *out)
{
	uint32_t carry = 0;

	for (int x = 0; x < count; x += LANES)
	{
		vu sums = (vu) running_sum(vi_from_float(vf_load(line + x) * units + 0.5F));

		vi_store(out + x, (vi) (sums + carry + (vu) vi_load(above + x)));
		carry += sums[LANES - 1];
	}
}
