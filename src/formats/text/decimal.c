#include "formats/text/decimal.h"

#include <stdio.h>

#define MAX_DIGITS 15 /* that a double holds exactly */

/* Prints value / 10^decimals, without zeros at either end. */
static char *
print_fixed(char *at, uint64_t value, int decimals)
{
	uint64_t high = digits_of(value / 100000000), low = digits_of(value % 100000000);
	uint64_t text[4] = {high | EACH_BYTE('0'), low | EACH_BYTE('0')};
	int point = 16 - decimals;
	int first = (high ? __builtin_ctzll(high) : 64 + __builtin_ctzll(low)) / 8;
	int end = 16 - (low ? __builtin_clzll(low) : 64 + __builtin_clzll(high)) / 8;

	first = MIN(first, point - 1);
	memcpy(at, (char *) text + first, 16);
	at += point - first;
	*at = '.';
	memcpy(at + 1, (char *) text + point, 16);
	return end > point ? at + 1 + end - point : at;
}

/*
 * The most decimals whose steps are wider than those of the floats around the offset. At most one
 * such number reads back as it, so any shorter one that does is the same number less its zeros.
 */
static int
coarse_decimals(float offset)
{
	uint32_t bits;

	memcpy(&bits, &offset, sizeof(bits));

	int places = 150 - (int) (bits >> 23 & 0xff); /* binary ones, after the point */

	return CLAMP(places * 1233 / 4096, 0, MAX_DIGITS); /* the factor is just under log10(2) */
}

char *
print_coordinate(char *at, double origin, float offset)
{
	double value = origin + offset, size = fabs(value), most = power_of_ten(MAX_DIGITS);
	int decimals = coarse_decimals(offset);

	if (value == 0)
		return print_count(at, 0);
	while (decimals > 0 && size * power_of_ten(decimals) >= most)
		decimals--;
	for (; decimals <= MAX_DIGITS && size * power_of_ten(decimals) < most; decimals++)
	{
		double scale = power_of_ten(decimals);
		double digits = size * scale + 0x1p52 - 0x1p52; /* rounds to the nearest whole number */
		double read = copysign(digits, value) / scale;

		if (digits > 0 && (float) (read - origin) == offset && (offset != 0 || read == origin))
		{
			*at = '-';
			return print_fixed(at + (value < 0), (uint64_t) (int64_t) digits, decimals);
		}
	}
	return at + snprintf(at, DECIMAL_ROOM, "%.*g", origin == 0 ? 9 : 17, value);
}
