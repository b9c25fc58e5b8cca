/* IEEE 754 half-precision numbers, one at a time. vector.h converts arrays. */
#pragma once

#include "base/base.h"

#define HALF_MAX 65504.0F

/* For finite values. */
static inline float
half_to_float(uint16_t half)
{
	uint32_t bits = (uint32_t) (half & 0x7fff) << 13 | (uint32_t) (half & 0x8000) << 16;
	float value;

	memcpy(&value, &bits, sizeof(value));
	return value * 0x1p112F;
}

/* Rounds to nearest, ties to even. The magnitude must not exceed HALF_MAX. */
static inline uint16_t
float_to_half(float value)
{
	uint16_t sign = signbit(value) ? 0x8000 : 0;
	float magnitude = fabsf(value);
	uint32_t bits;

	if (magnitude < 0x1p-14F)
		return sign | (uint16_t) lrintf(magnitude * 0x1p24F);
	memcpy(&bits, &magnitude, sizeof(bits));
	return sign | (uint16_t) ((bits - (112U << 23) + 0xfff + (bits >> 13 & 1)) >> 13);
}
