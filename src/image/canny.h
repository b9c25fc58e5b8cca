/*
 * Edges (Canny 1986). The image is blurred and differentiated by Sobel's operator. A pixel is a
 * candidate if its gradient is longer than `low` and than those of its two neighbours across the
 * edge, and is an edge if candidates link it to one whose gradient is longer than `high`.
 */
#pragma once

#include "base/cpu.h"
#include "image/image.h"

/* 1 on an edge and 0 elsewhere, in scratch memory. Thresholds are in grey levels per pixel. */
Image canny_edges(const Image *image, float sigma, float low, float high);

enum
{
	EDGE_NONE,
	EDGE_WEAK,
	EDGE_STRONG,
};

/* Grades each pixel of an image with a margin of one. The margin's grades are EDGE_NONE. */
DECLARE_KERNEL(void, grade_edges, (const Image *padded, float low, float high, uint8_t *grades));
