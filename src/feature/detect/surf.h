/*
 * SURF's fast Hessian detector (Bay, Tuytelaars and Van Gool 2006): maxima over position and scale
 * of Dxx Dyy - (0.9 Dxy)^2. The second derivatives are box filters of three lobes by three, divided
 * by that area. A lobe of 3 pixels stands for a Gaussian of sigma 1.2.
 */
#pragma once

#include "feature/feature.h"
#include "image/integral.h"

extern const Detector surf_detector;

/* The response at each pixel of a row. The lobe is odd, and the margin more than 1.5 lobes. */
DECLARE_KERNEL(void, hessian_row,
			   (const Integral *integral, int lobe, int y, int width, float *out));
