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

/* A copy of a part that lies within the image. */
Image image_crop(const Image *image, int left, int top, int width, int height);

#define BLUR_ROWS 4

typedef struct Blur
{
	int radius;
	const float *taps;        /* [k] weighs the pixels k away */
	const float *const *rows; /* the input's, from -radius to height + radius + BLUR_ROWS */
	float *lines[BLUR_ROWS];  /* work space, from -radius to width + radius + 16 */
} Blur;

/* BLUR_ROWS rows from y on, or as many as are left. */
DECLARE_KERNEL(void, blur_rows, (const Blur *blur, int y, Image *out));

/* New pixel i is the sum over k < taps of weights[k * stride + i] times old pixel first[i] + k. */
typedef struct Resampling
{
	int taps;
	int stride; /* the number of new pixels, rounded up to a multiple of 16 */
	int32_t *first;
	float *weights;
} Resampling;

#define RESIZE_ROWS 4

/* RESIZE_ROWS rows from y on, or as many as are left. `lines` is work space, 32 wider than the
 * image. */
DECLARE_KERNEL(void, resize_rows,
			   (const Image *image, const Resampling *across, const Resampling *down, int y,
				const Image *lines, Image *out));

DECLARE_KERNEL(void, gradient_row, (const Image *image, int y, float *dx, float *dy));
