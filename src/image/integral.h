/*
 * An integral image, for the sum of any box in four look-ups. Pixels are rounded to whole units and
 * summed modulo 2^32, so a box's sum is as exact at the far corner of a large image as at the
 * origin, and equal boxes of a flat region have equal sums.
 */
#pragma once

#include "base/cpu.h"
#include "image/image.h"

typedef struct Integral
{
	const uint32_t *sums; /* [y * stride + x] is the sum of the pixels above and left of (x, y) */
	ptrdiff_t stride;
	float unit; /* the pixel value that 1 stands for */
} Integral;

/*
 * For pixels from 0 to 1, which repeat for `margin` beyond each edge: x runs from -margin to
 * width + margin. The unit is small, but lets a box of `largest_box` pixels sum to less than 2^31.
 * In scratch memory.
 */
Integral integral_image(const Image *image, int margin, double largest_box);

/* The sum, in units, of the pixels with left <= x < right and top <= y < bottom. */
static inline int32_t
integral_box(const Integral *integral, int left, int top, int right, int bottom)
{
	const uint32_t *upper = integral->sums + top * integral->stride;
	const uint32_t *lower = integral->sums + bottom * integral->stride;

	return (int32_t) (lower[right] - lower[left] - upper[right] + upper[left]);
}

/* out[x] = above[x] + the sum up to x of the rounded units * line[]. count is a multiple of 16. */
DECLARE_KERNEL(void, integrate_row,
			   (const float *line, float units, int count, const uint32_t *above, uint32_t *out));
