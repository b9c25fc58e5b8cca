/* The integer samples of an image file. */
#pragma once

#include "image/image.h"

/* Row-major and dense, from the top left. 16-bit samples are in the machine's byte order. */
typedef struct Raster
{
	int width, height;
	int channels; /* 1 grey, 2 grey and alpha, 3 RGB, 4 RGBA */
	int bits;     /* 8 or 16 */
	const void *samples;
	const char *note; /* the text that the file keeps under NOTE_KEYWORD, or NULL */
	int white;        /* the largest sample, if the file states one; or else 0 */
} Raster;

#define NOTE_KEYWORD "pgshape"

/* The rest of the line after "# pgshape " in a text header, or NULL. In scratch memory. */
const char *find_header_note(Bytes header);

/* Sample number `index` of a row that packs up to 16 bits for each, the highest bit first. */
static inline unsigned
packed_sample(const uint8_t *row, size_t index, int bits)
{
	size_t start = index * (size_t) bits, end = start + (size_t) bits;
	unsigned value = 0;

	for (size_t byte = start / 8; byte < (end + 7) / 8; byte++)
		value = value << 8 | row[byte];
	return value >> (ROUND_UP(end, 8) - end) & ((1U << bits) - 1);
}
