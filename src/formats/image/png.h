/* PNG files, through libspng. */
#pragma once

#include "formats/image/raster.h"

/*
 * The samples as they are saved, but RGBA if the image has a palette, a transparent colour or under
 * 8 bits. Fails on an invalid file, or one past the image limits. The result is in scratch memory.
 */
Raster png_read(Bytes file);

/*
 * The same for a mask in which this label is sought, but with the stored numbers of an image that
 * has a palette or under 8 bits, unless the label is one of its grey levels.
 */
Raster png_read_labels(Bytes file, int label);

/* The result comes from mem_alloc(). */
Bytes png_write(const Raster *raster);
