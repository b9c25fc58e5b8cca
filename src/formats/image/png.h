/* PNG files, through libspng. */
#pragma once

#include "formats/image/raster.h"

/* In both, a transparent colour or palette entry becomes alpha. */
typedef enum PngLayout
{
	PNG_RGBA8,
	PNG_AS_SAVED, /* but RGBA if it has a palette, a transparent colour or under 8 bits */
} PngLayout;

/* Fails on an invalid file, or one past the image limits. The result is in scratch memory. */
Raster png_read(Bytes file, PngLayout layout);

/* The result comes from mem_alloc(). */
Bytes png_write(const Raster *raster);
