/* A crop from a detector or a segmenter holds more than its object. */
#pragma once

#include "image/lens.h"

typedef struct Isolation
{
	DepthImage object;

	/* The whole image. If it is a sensor's, it is dense and has a camera, which may be a guess. */
	DepthImage surroundings;
	bool boxed; /* the object was cut from a plain box, so its outline is only a guess */
} Isolation;

/*
 * Erases the background of a sensor's crop: all but the object in the middle of a plain box, or the
 * fringe of a mask that is too wide. In a crop with neither, an isolated one, a rendered view or a
 * whole frame, the object is the image as it is. May return scratch memory.
 */
Isolation depth_isolate(const DepthImage *depth);
