/* SIFT (Lowe 2004), at keypoints of any position, scale and angle. */
#pragma once

#include "base/cpu.h"
#include "feature/feature.h"
#include "feature/scale_space.h"

#define SIFT_DIM 128

/* The width of a cell, in keypoint scales. */
#define SIFT_CELL_SCALES 3

/* Extrema of the difference of Gaussians, without those of low contrast or along an edge. */
extern const Detector sift_detector;

/*
 * Histograms of 8 gradient directions in 4x4 cells, each 3 scales wide: direction fastest, then x,
 * then y, all in the keypoint's frame. A row is scaled to unit length, clipped at 0.2 and scaled
 * again. Keypoints with no angle are oriented first, and those with no gradient are dropped.
 */
Matrix sift_describe(View *view, const Settings *settings, const Selection *selection,
					 Keypoints *keypoints);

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

/* These take a keypoint in the image's own pixels. Bin i is centred on i / 36 of a turn. */
DECLARE_KERNEL(void, orientation_histogram, (const Image *image, Keypoint point, float *bins));
DECLARE_KERNEL(bool, sift_histograms, (const Image *image, Keypoint point, float *out));
