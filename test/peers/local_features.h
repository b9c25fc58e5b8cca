/* Detectors and descriptors of OpenCV (on one thread) and VLFeat, in this project's terms. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C"
{
#endif

	/* Laid out as a Keypoint. */
	typedef struct PeerPoint
	{
		float x, y, scale, angle, response;
	} PeerPoint;

	/* Valid until the next call. Without descriptors, rows is NULL. */
	typedef struct PeerFeatures
	{
		size_t count;
		const PeerPoint *points;
		const void *rows; /* 128 floats for SIFT, 64 bytes for BRISK */
	} PeerFeatures;

	/* Three levels an octave and an edge ratio of 10. OpenCV always starts at octave -1. */
	PeerFeatures opencv_sift(const uint8_t *grey, int width, int height, float contrast,
							 bool describe);
	PeerFeatures vlfeat_sift(const float *grey, int width, int height, int first_octave,
							 int octaves, float contrast, bool describe);

	/* Four octaves. */
	PeerFeatures opencv_brisk(const uint8_t *grey, int width, int height, int threshold,
							  bool describe);

	/* 9 of 16, with non-maximum suppression. */
	PeerFeatures opencv_fast(const uint8_t *grey, int width, int height, int threshold);

#ifdef __cplusplus
}
#endif
