/* The main directions of the gradient at a keypoint (Lowe 2004), for both halves of SIFT. */
#pragma once

#include "base/cpu.h"
#include "feature/scale_space.h"

/*
 * Replaces each keypoint that has no angle by one for each peak, within "orientation_peak" of the
 * highest, in the histogram of gradient directions around it.
 */
void sift_orient(const ScaleSpace *space, const Settings *settings, Keypoints *keypoints);

#define ORIENTATION_PEAK_OPTION                                                                    \
	{                                                                                              \
		"orientation_peak", OPTION_NUMBER, "0.8", 0.5, 1                                           \
	}
#define ORIENTATION_BINS 36

/* The keypoint is in the image's own pixels. Bin i is centred on i / 36 of a turn. */
DECLARE_KERNEL(void, orientation_histogram, (const Image *image, Keypoint point, float *bins));
