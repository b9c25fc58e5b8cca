/* Linear filters. The pixels at an image's edge repeat beyond it. Results are in scratch memory. */
#pragma once

#include "base/cpu.h"
#include "image/image.h"

/* A Gaussian blur, cut off at 4 sigma. A sigma of 0 copies. */
Image image_blur(const Image *image, float sigma);

/* The same, into another image of the same size. */
void image_blur_into(const Image *image, float sigma, Image *out);

/*
 * Both images cover the same rectangle, so the new pixel x is centred on the old position
 * (x + 0.5) * old width / new width - 0.5. An axis that shrinks averages over the area of the new
 * pixel; one that grows interpolates linearly.
 */
Image image_resize(const Image *image, int width, int height);

/* Central differences, and one-sided ones at the edge. */
void image_gradients(const Image *image, Image *dx, Image *dy);

/* The image with `margin` more pixels on each side. */
Image image_pad(const Image *image, int margin);

/* One row of the blur. taps[k] weighs the pixels k away; line has width + 2 radius floats. */
DECLARE_KERNEL(void, blur_row,
			   (const Image *image, int y, const float *taps, int radius, float *line, float *out));

/* out[i] is the sum over k < taps of weights[k * count + i] * line[first[i] + k]. */
DECLARE_KERNEL(void, resample_row,
			   (const float *line, const int32_t *first, const float *weights, int taps, int count,
				float *out));

DECLARE_KERNEL(void, gradient_row, (const Image *image, int y, float *dx, float *dy));
