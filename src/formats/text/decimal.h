/* Numbers as text, eight digits at a time. Each function returns the end of what it wrote. */
#pragma once

#include "formats/text/scanner.h"

/* Bytes that one number may overwrite. */
#define DECIMAL_ROOM 40

/* The digits of a number below 10^8, one in each byte, the first the most significant. */
static inline uint64_t
digits_of(uint64_t value)
{
	uint64_t fours = value / 10000 | value % 10000 << 32;
	uint64_t hundreds = (fours * 10486 >> 20) & 0x0000007f0000007f;
	uint64_t pairs = hundreds | (fours - 100 * hundreds) << 16;
	uint64_t tens = (pairs * 103 >> 10) & 0x000f000f000f000f;

	return tens | (pairs - 10 * tens) << 8;
}

/* The value is below 10^8. */
static inline char *
print_count(char *at, uint32_t value)
{
	uint64_t digits = digits_of(value);
	int zeros = __builtin_ctzll(digits | (uint64_t) 1 << 56) / 8;

	digits = (digits | EACH_BYTE('0')) >> 8 * zeros;
	memcpy(at, &digits, sizeof(digits));
	return at + 8 - zeros;
}

/*
 * origin + offset, with the fewest decimals that read back as the same offset from the origin. If
 * that takes more than 15 digits or decimals, it has 9 or 17 significant digits instead.
 */
char *print_coordinate(char *at, double origin, float offset);
