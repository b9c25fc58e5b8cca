#include "peers/peak.h"

#include "base/simd.h"

/* Enough independent sums to hide the latency of each. */
#define CHAINS (LANES == 16 ? 24 : 12)
#define EACH_CHAIN(c) _Pragma("GCC unroll 24") for (int c = 0; (c) < CHAINS; (c)++)

static float
in_floats(size_t steps)
{
	vf sums[CHAINS], factor = vf_set(1 / (float) steps), total = {0};

	EACH_CHAIN(c)
		sums[c] = vf_set((float) c + 1);
	for (size_t step = 0; step < steps; step++)
		EACH_CHAIN(c)
			sums[c] += sums[c] * factor;
	EACH_CHAIN(c)
		total += sums[c];
	return vf_sum(total);
}

static float
in_integers(size_t steps)
{
	vi sums[CHAINS], factor = vi_set((int32_t) steps);
	vf total = {0};

	EACH_CHAIN(c)
		sums[c] = vi_set(c + 1);
	for (size_t step = 0; step < steps; step++)
		EACH_CHAIN(c)
			sums[c] = vi_dot16(sums[c], sums[c], factor);
	EACH_CHAIN(c)
		total += vf_from_int(sums[c]);
	return vf_sum(total);
}

float
Kernel(bare_multiply_adds)(size_t count, bool narrow)
{
	size_t steps = count / ((size_t) CHAINS * LANES) + 1;

	return narrow ? in_integers(steps / 2) : in_floats(steps);
}

int32_t
Kernel(bare_read)(const void *data, size_t size)
{
	vi bits = {0};

#pragma GCC unroll 4
	for (size_t at = 0; at < size; at += sizeof(vi))
		bits |= vi_load((const char *) data + at);
	return (int32_t) vi_bits(bits);
}
