/* The view of a depth image. */
#pragma once

#include "base/cpu.h"
#include "feature/feature.h"
#include "image/depth.h"

typedef enum Frame
{
	/* As rendered. Grey falls from 1 at the nearest point to 0 at one image width behind it. */
	FRAME_IMAGE,

	/* The silhouette is centred and scaled to fill the view. */
	FRAME_SILHOUETTE,

	/* It is also turned to lie along its principal axis, and flipped by its skewness. */
	FRAME_PRINCIPAL,
} Frame;

#define FRAME_NAMES "image|silhouette|principal"

/* A larger image is shrunk to this. */
#define MAX_VIEW_SIDE 2048

/* A change of pose and proportions, for training. The image's own frame takes only the mirror. */
typedef struct Distortion
{
	bool mirrored; /* left for right */
	float turn;    /* radians */
	float stretch; /* the logarithm of the width's gain, and of the height's loss */
	float relief;  /* the logarithm of the depth's gain */
} Distortion;

/*
 * `object` is orthographic. The view is `size` pixels square, unless the frame is the image's own
 * and size is 0. It is in scratch memory, and has no pixels if the image has no data.
 */
View depth_view(const DepthImage *object, Frame frame, int size, Distortion distortion);

/* Heights are (base - distance) * gain, and at least `least`. */
typedef struct Relief
{
	float base, gain, least;
} Relief;

/* out is the height of each pixel with data, and 0 elsewhere. */
DECLARE_KERNEL(void, raise_row, (const float *row, int width, Relief relief, float *out));

/* Bilinear samples at start + i * step. The image has a border of zeros, which extends for ever. */
DECLARE_KERNEL(void, sample_line,
			   (const Image *image, const float start[2], const float step[2], int count,
				float *out));
