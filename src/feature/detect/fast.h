/*
 * The FAST corner score (Rosten and Drummond 2006): the largest d such that, on a circle of pixels
 * around a centre, more than half in a row are all brighter by d, or all darker by d.
 */
#pragma once

#include "base/cpu.h"
#include "image/image.h"

#define FAST_RADIUS 3

/* Rows are processed in blocks of this many bytes. */
#define FAST_BLOCK 64

/* Grey from 0 to 255. A block before and after the pixels can be read. */
typedef struct BytePlane
{
	int width, height;
	ptrdiff_t stride; /* a multiple of FAST_BLOCK */
	uint8_t *pixels;
} BytePlane;

static inline uint8_t *
plane_row(const BytePlane *plane, int y)
{
	return plane->pixels + y * plane->stride;
}

DECLARE_KERNEL(void, quantise_plane, (const Image *image, BytePlane *out));

/* With 9 of 16 pixels at radius 3. Where the circle does not fit, the score is 0. */
DECLARE_KERNEL(void, fast_scores, (const BytePlane *grey, BytePlane *scores));

/* With 5 of the 8 neighbours: the highest score among the 3x3 pixels around one. */
DECLARE_KERNEL(int, fine_fast_score, (const BytePlane *grey, int x, int y));

/*
 * Writes the columns of one row whose score is at least the threshold, which is not 0, and the
 * highest of their 3x3 pixels; of equal neighbours, the first. Counts them.
 */
DECLARE_KERNEL(int, fast_maxima, (const BytePlane *scores, int y, uint8_t threshold, int *columns));
