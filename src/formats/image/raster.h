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
