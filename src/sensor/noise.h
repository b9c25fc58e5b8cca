/* How noisy a depth image is. Noise and jumps are measured in pixel widths. */
#pragma once

#include "image/lens.h"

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
