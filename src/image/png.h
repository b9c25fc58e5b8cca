/* PNG files, through libspng. */
#pragma once

#include "image/raster.h"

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
