#include "peers/peak.h"

#include "base/simd.h"

/* Enough independent sums to hide the latency of each. */
#define CHAINS (LANES == 16 ? 24 : 12)

SIMD_INLINE float
multiply_adds(size_t steps, bool narrow)
{
	vi sums[CHAINS], factor = (vi) vf_set(1 / (float) steps);
	vf total = {0};

	for (int chain = 0; chain < CHAINS; chain++)
		sums[chain] = (vi) vf_set((float) chain + 1);
	for (size_t step = 0; step < steps; step++)
#pragma GCC unroll 24
		for (int chain = 0; chain < CHAINS; chain++)
			sums[chain] = narrow ? vi_dot16(sums[chain], sums[chain], factor)
								 : (vi) ((vf) sums[chain] + (vf) sums[chain] * (vf) factor);
	for (int chain = 0; chain < CHAINS; chain++)
		total += vf_from_int(sums[chain]);
	return vf_sum(total);
}

float
KERNEL(bare_multiply_adds)(size_t count, bool narrow)
{
	size_t steps = count / ((size_t) CHAINS * LANES) + 1;

	return narrow ? multiply_adds(steps / 2, true) : multiply_adds(steps, false);
}

int32_t
KERNEL(bare_read)(const void *data, size_t size)
{
	vi bits = {0};

#pragma GCC unroll 4
	for (size_t at = 0; at < size; at += sizeof(vi))
		bits |= vi_load((const char *) data + at);
	return (int32_t) vi_bits(bits);
}
