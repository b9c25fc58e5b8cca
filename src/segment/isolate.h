/* A crop from a detector or a segmenter holds more than its object. */
#pragma once

#include "image/lens.h"

typedef struct Isolation
{
	DepthImage object;

	/* The whole image. If it is a sensor's, it is dense and has a camera, which may be a guess. */
	DepthImage surroundings;

	/*
	 * A plain box leaves the object's outline in doubt. So this has, for each pixel of the
	 * surroundings, the probability that it is the object's. For any other crop it has no pixels.
	 */
	Image chances;
} Isolation;

/*
 * Erases the background of a sensor's crop: all but the object of a plain box, or the
 * fringe of a mask that is too wide. In a crop with neither, an isolated one, a rendered view or a
 * whole frame, the object is the image as it is. May return scratch memory.
 */
Isolation depth_isolate(const DepthImage *depth);

/* The image's pixels whose chance is above the least, in scratch memory. */
Image likely_pixels(const Image *image, const Image *chances, float least);
