/* Sorting that a cancel can interrupt, which qsort() does not allow. */
#pragma once

#include "base/base.h"

/* Into rising order, in time proportional to the count. */
void sort_keys(uint64_t *keys, size_t count);

/* 32 bits that fall as the number rises. */
static inline uint64_t
falling_key(float number)
{
	uint32_t bits;

	memcpy(&bits, &number, sizeof(bits));
	return signbit(number) ? bits : bits ^ INT32_MAX;
}
