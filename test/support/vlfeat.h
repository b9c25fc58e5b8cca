/* The thesis's recipe in VLFeat, as an oracle and as the pace to beat. Link with -lvl. */
#pragma once

#include "image/depth.h"

/* Grey as in the thesis: 1 at the nearest point, falling by 1 over the image's width. */
Image vlfeat_grey(const DepthImage *depth);

/* Dense SIFT with a flat window, 4 octaves, step 4 and bin 4, without the empty patches. */
Matrix vlfeat_dense_sift(const Image *grey);

typedef struct Gaussians
{
	int words, dim;
	const float *means, *variances, *priors;
} Gaussians;

/* The improved Fisher vector. */
float *vlfeat_fisher(const Gaussians *gaussians, const Matrix *descriptors);
