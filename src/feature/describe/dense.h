/* Descriptors on regular grids. */
#pragma once

#include "feature/feature.h"

/*
 * SIFT at the dense keypoints, upright. Like VLFeat's fast variant, it applies the Gaussian window
 * to whole cells and not to each pixel.
 */
Matrix dense_sift(View *view, const Settings *settings, const Selection *selection,
				  Keypoints *keypoints);

/* RootSIFT (Arandjelovic and Zisserman 2012), with no window, on a grid centred in the view. */
extern const Descriptor rootsift_descriptor;

/*
 * The shape of the surface, on the same grid. A cell has 8 bins for the direction in which the
 * surface tilts, weighted by the sine of the tilt, and 8 for the direction of jumps in depth. A
 * surface that faces the camera votes evenly for the first 8.
 */
extern const Descriptor normals_descriptor;

/* The same, folded only from left to right, so that it keeps the direction of up. */
extern const Descriptor upright_descriptor;
