#include "formats/text/output.h"

#include <stdio.h>

#include "formats/text/scanner.h"

#define MAX_FILE_BYTES ((size_t) 1000 << 20) /* a bytea holds 1 GB */
#define EXACT_DIGITS 15                      /* that a double holds */
#define NUMBER_ROOM 32

void
output_grow(Output *out, size_t size)
{
	if (out->size + size > MAX_FILE_BYTES)
		fail_hint(PAST_LIMIT, "Binary PLY is the most compact format.",
				  "file would be larger than the limit of %zu MB", MAX_FILE_BYTES >> 20);
	out->data = mem_grow(out->data, &out->capacity, out->size + size, 1);
	out->capacity = MIN(out->capacity, MAX_FILE_BYTES);
}

void
output_expect(Output *out, size_t size)
{
	(void) room_for(out, MIN(size, MAX_FILE_BYTES - out->size));
}

/* Prints digits / 10^decimals. With snprintf(), a text mesh takes several times as long. */
static inline void
put_digits(Output *out, uint64_t digits, int decimals)
{
	char text[2 * NUMBER_ROOM], *end = text + NUMBER_ROOM, *at = end;

	for (int place = 0; digits > 0 || place <= decimals; place++, digits /= 10)
	{
		if (place == decimals && place > 0)
			*--at = '.';
		*--at = (char) ('0' + digits % 10);
	}
	memcpy(room_for(out, NUMBER_ROOM), at, NUMBER_ROOM);
	out->size += (size_t) (end - at);
}

void
put_count(Output *out, uint32_t count)
{
	put_digits(out, count, 0);
}

void
put_coordinate(Output *out, double origin, float offset)
{
	double value = origin + offset;

	for (int decimals = 0; decimals <= EXACT_DIGITS; decimals++)
	{
		double scale = power_of_ten(decimals), digits = rint(value * scale), read = digits / scale;

		if (fabs(value * scale) >= power_of_ten(EXACT_DIGITS))
			break;
		if ((float) (read - origin) == offset && (offset != 0 || read == origin))
		{
			if (digits < 0)
				put_text(out, "-");
			put_digits(out, (uint64_t) fabs(digits), decimals);
			return;
		}
	}

	char *at = room_for(out, NUMBER_ROOM);

	out->size += (size_t) snprintf(at, NUMBER_ROOM, "%.*g", origin == 0 ? 9 : 17, value);
}
