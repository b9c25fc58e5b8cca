/* A file that is being written. It may be twice the size of a stored value, so it is no Writer. */
#pragma once

#include "base/base.h"

/* Start one with {0}. The data comes from mem_alloc(). */
typedef struct Output
{
	char *data;
	size_t size, capacity;
} Output;

/* Fails past the limit on a file. */
void output_grow(Output *out, size_t size);

/* Takes room for about so many more bytes. Unused room costs nothing, and growing costs a copy. */
void output_expect(Output *out, size_t size);

static inline Bytes
output_bytes(const Output *out)
{
	return (Bytes){(const uint8_t *) out->data, out->size};
}

/* Where the next bytes go. The caller adds those that it writes to out->size. */
static inline char *
room_for(Output *out, size_t size)
{
	if (out->size + size > out->capacity)
		output_grow(out, size);
	return out->data + out->size;
}

static inline void
put(Output *out, const void *data, size_t size)
{
	memcpy(room_for(out, size), data, size);
	out->size += size;
}

static inline void
put_text(Output *out, const char *text)
{
	put(out, text, strlen(text));
}

void put_count(Output *out, uint32_t count);

/*
 * origin + offset, with the fewest decimals that read back as the same offset from the origin. If
 * that takes more than 15 digits or decimals, it has 9 or 17 significant digits instead.
 */
void put_coordinate(Output *out, double origin, float offset);
