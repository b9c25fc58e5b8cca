/*
 * A stereo camera turns a low step into a ramp. The ramps of a frame show how much it blurs, and
 * those that are no wider than that can be made steps again.
 */
#pragma once

#include "image/lens.h"

/*
 * The deviation of the Gaussian, in pixels, or 0 if there are few ramps. It reads up to a third
 * low, since it trusts the narrower ones. The noise is in pixel widths.
 */
float estimate_blur(const Image *image, const Lens *lens, float noise);

/* Each pixel of such a ramp takes the distance of its nearer end. Returns scratch memory. */
Image sharpen_ramps(const Image *image, const Lens *lens, float noise, float blur);
