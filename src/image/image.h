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
	return (Image){width, height, scratch_alloc((size_t) width * (size_t) height, sizeof(float))};
}
