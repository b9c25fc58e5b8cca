/* Undoing a sensor's faults. Noise is measured in pixel widths. */
#pragma once

#include "image/image.h"

/* The images that are repaired have this many empty pixels on each side. */
#define REPAIR_MARGIN 4

/* Fills cracks one pixel wide. `width` is that of a pixel. */
void close_cracks(Image *image, float width, float noise);

/* Fills the holes that are small beside the object: the larger ones are likely its own. */
void fill_holes(Image *image, float width, float noise);

/* Smooths as much as the noise calls for. Slopes, jumps and sharp creases stay. */
void smooth_surfaces(Image *image, float width, float noise);
