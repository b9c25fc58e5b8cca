/* PNG files, through libspng. */
#pragma once

#include "image/image.h"

/* Row-major and dense, from the top left. 16-bit samples are in the machine's byte order. */
typedef struct Raster
{
	int width, height;
	int channels; /* 1 grey, 2 grey and alpha, 3 RGB, 4 RGBA */
	int bits;     /* 8 or 16 */
	const void *samples;
	const char *note; /* the text chunk with the keyword "pgshape", or NULL */
} Raster;

typedef enum PngLayout
{
	PNG_RGB8,
	PNG_RGBA8,    /* with a transparent colour or palette entry turned into alpha */
	PNG_AS_SAVED, /* the file's own layout; but palettes, and under 8 bits, become PNG_RGB8 */
} PngLayout;

bool png_recognise(Bytes file);

/* Fails on an invalid file, or one past the image limits. The result is in scratch memory. */
Raster png_read(Bytes file, PngLayout layout);

/* The result comes from mem_alloc(). */
Bytes png_write(const Raster *raster);
