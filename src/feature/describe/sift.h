/* SIFT (Lowe 2004), at keypoints of any position, scale and angle. */
#pragma once

#include "feature/orientation.h"

#define SIFT_DIM 128

/* The width of a cell, in keypoint scales. */
#define SIFT_CELL_SCALES 3

/*
 * Histograms of 8 gradient directions in 4x4 cells, each 3 scales wide: direction fastest, then x,
 * then y, all in the keypoint's frame. A row is scaled to unit length, clipped at 0.2 and scaled
 * again. Keypoints with no angle are oriented first, and those with no gradient are dropped.
 */
Matrix sift_describe(View *view, const Settings *settings, const Selection *selection,
					 Keypoints *keypoints);

/* The keypoint is in the image's own pixels. Returns false if the patch is flat. */
DECLARE_KERNEL(bool, sift_histograms, (const Image *image, Keypoint point, float *out));
