/* A picture full of corners and blobs that can be drawn at any angle and zoom. */
#pragma once

#include "feature/feature.h"

/* About the centre of a square picture. */
typedef struct Similarity
{
	int size;
	float angle, zoom;
} Similarity;

/* Overlapping grey rectangles, in whole 255ths. In scratch memory. */
Image collage(Similarity similarity);

/* Where a keypoint of the picture with no turn or zoom lies in this one. */
Keypoint collage_map(Similarity similarity, Keypoint point);

uint8_t *grey_bytes(const Image *image);
