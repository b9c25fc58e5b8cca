/*
 * Shading needs only depth: normals come from its slopes, and hollows are darkened by comparing it
 * with a blurred copy (Luft, Colditz and Deussen 2006). Each kernel does a row of `width` pixels,
 * whose distances are `z`, or 0 where there is no data.
 */
#pragma once

#include "base/base.h"
#include "base/cpu.h"

/*
 * The rise towards the camera per pixel, in the direction in which pixels are `step` apart. It
 * reads two steps either way.
 */
DECLARE_KERNEL(void, slope_row,
			   (const float *z, ptrdiff_t step, int width, float pixel_size, float *slopes));

/*
 * Replaces the mean distance around each pixel by its brightness, from 0 to 1, and 0 with no data.
 * A pixel that lies `hollow` behind that mean is half as much darkened as any can be.
 */
DECLARE_KERNEL(void, light_row,
			   (const float *z, const float *right, const float *down, int width, float hollow,
				float *light));

/* Colours from the brightness, which is weighted by the share of each pixel that is covered. */
DECLARE_KERNEL(void, paint_row, (const float *light, const float *cover, int width, uint8_t *rgba));
