/* One plane of floats, row-major from the top left. Pixel centres have whole coordinates. */
#pragma once

#include "base/base.h"

#define MAX_IMAGE_SIDE 16384
#define MAX_IMAGE_PIXELS (1 << 26)

typedef struct Image
{
	int width, height;
	float *pixels;
} Image;

static inline size_t
image_area(const Image *image)
{
	return (size_t) image->width * (size_t) image->height;
}

static inline float *
image_row(const Image *image, int y)
{
	return image->pixels + (ptrdiff_t) y * image->width;
}

/* In scratch memory, not cleared. */
static inline Image
scratch_image(int width, int height)
{
	return (Image){width, height,
				   (float *) scratch_alloc((size_t) width * (size_t) height, sizeof(float))};
}

/* The nearest row that exists. */
static inline float *
image_row_clamped(const Image *image, int y)
{
	return image_row(image, CLAMP(y, 0, image->height - 1));
}

/* Fills `margin` floats before and after a row with its first and last pixel. */
static inline void
repeat_ends(float *row, int width, int margin)
{
	float first = row[0];
	float last = row[width - 1];

	for (int k = -margin; k < 0; k++)
		row[k] = first;
	for (int k = width; k < width + margin; k++)
		row[k] = last;
}
