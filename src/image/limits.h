/* The limits on images, and the checks that every reader makes before it takes memory. */
#pragma once

#include "base/bytes.h"
#include "image/image.h"

/* Distances, pixel sizes and focal lengths lie between these, so their ratios square safely. */
#define MIN_DISTANCE 1e-9F
#define MAX_DISTANCE 1e9F

/* Fails on an image with no pixels, or past the limits. `what` names it: "PNG image". */
static inline void
image_check_size(const char *what, int64_t width, int64_t height)
{
	if (width < 1 || height < 1)
		fail(BAD_DATA, "%s has no pixels: it is %lld x %lld", what, (long long) width,
			 (long long) height);
	if (width > MAX_IMAGE_SIDE || height > MAX_IMAGE_SIDE || width * height > MAX_IMAGE_PIXELS)
		fail(PAST_LIMIT, "%s is %lld x %lld pixels, past the limit of %d a side and %d in all",
			 what, (long long) width, (long long) height, MAX_IMAGE_SIDE, MAX_IMAGE_PIXELS);
}

static inline void
image_check_bytes(const char *what, size_t decompressed)
{
	if (decompressed > MAX_VALUE_BYTES)
		fail(PAST_LIMIT, "%s holds %zu MB once decompressed, past the limit of %zu MB", what,
			 decompressed >> 20, MAX_VALUE_BYTES >> 20);
}
