/* OpenCV's steps of the slides' feature, on one thread. */
#pragma once

#include <stdint.h>

#ifdef __cplusplus
extern "C"
{
#endif

	/* Writes 255 on edges. Thresholds are in grey levels, of 0 to 255, per pixel. */
	void opencv_canny(const uint8_t *grey, int width, int height, double low, double high,
					  uint8_t *edges);

	void opencv_hu(const float *grey, int width, int height, double moments[7]);

	/* Grey from 0 to 1, averaged over areas. */
	void opencv_grey(const uint8_t *rgb, int width, int height, int side, float *grey);

	/* All steps, with an arbitrary projection in place of a trained one. */
	void opencv_slides_feature(const uint8_t *rgb, int width, int height, float feature[43]);

#ifdef __cplusplus
}
#endif
