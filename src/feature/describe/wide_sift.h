/*
 * Upright SIFT for a patch as large as the object. SIFT proper blurs by the keypoint's scale, which
 * at that size leaves only an outline; this pools the gradient of every pixel.
 */
#pragma once

#include "feature/feature.h"

extern const Option wide_sift_options[];

const char *wide_sift_ignores(const Settings *settings, const char *option);

/* RootSIFT rows from the view blurred by "wide_blur" pixels; or, if that is 0, SIFT proper. */
Matrix wide_sift_describe(View *view, const Settings *settings, const Selection *selection,
						  Keypoints *keypoints);
