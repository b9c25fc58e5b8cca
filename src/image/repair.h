/* Undoing a sensor's faults. Noise and jumps are measured in pixel widths. */
#pragma once

#include "image/lens.h"

/* The images that are repaired have this many empty pixels on each side. */
#define REPAIR_MARGIN 4

/* The standard deviation of the noise, from second differences and quantisation steps. */
float estimate_noise(const Image *image, const Lens *lens);

/* Whether some of the surface is as flat as only a rendered facet is. */
bool is_noiseless(const Image *image, const Lens *lens);

/* The step between neighbours past which they lie on different surfaces. */
static inline float
surface_jump(float noise)
{
	return 5 + 5 * noise;
}

/* Fills cracks one pixel wide. `width` is that of a pixel. */
void close_cracks(Image *image, float width, float noise);

/* Fills the holes that are small beside the object: the larger ones are likely its own. */
void fill_holes(Image *image, float width, float noise);

/* Smooths as much as the noise calls for. Slopes, jumps and sharp creases stay. */
void smooth_surfaces(Image *image, float width, float noise);
