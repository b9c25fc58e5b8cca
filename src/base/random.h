/* Seeded random numbers (SplitMix64): the same on every machine. Start one with (Rng){seed}. */
#pragma once

#include "base/base.h"

typedef struct Rng
{
	uint64_t state;
} Rng;

static inline uint64_t
rng_next(Rng *rng)
{
	uint64_t z = rng->state += 0x9e3779b97f4a7c15;

	z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
	z = (z ^ z >> 27) * 0x94d049bb133111eb;
	return z ^ z >> 31;
}

/* In [0, 1). */
static inline double
rng_uniform(Rng *rng)
{
	return (double) (rng_next(rng) >> 11) * 0x1p-53;
}

static inline double
rng_between(Rng *rng, double low, double high)
{
	return low + (high - low) * rng_uniform(rng);
}

/* In [0, count). */
static inline size_t
rng_below(Rng *rng, size_t count)
{
	return (size_t) (rng_uniform(rng) * (double) count);
}

static inline double
rng_normal(Rng *rng)
{
	double radius = sqrt(-2 * log(1 - rng_uniform(rng)));

	return radius * cos(2 * M_PI * rng_uniform(rng));
}

static inline void
rng_shuffle(Rng *rng, uint32_t *items, size_t count)
{
	for (size_t i = count; i > 1; i--)
	{
		size_t j = rng_below(rng, i);
		uint32_t last = items[i - 1];

		items[i - 1] = items[j];
		items[j] = last;
	}
}
