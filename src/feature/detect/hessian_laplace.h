/*
 * Hessian-Laplace points (Mikolajczyk and Schmid 2004). With L the view blurred by s, a point is a
 * maximum over position of s^4 (Lxx Lyy - Lxy^2), and over scale of s^2 |Lxx + Lyy|.
 */
#pragma once

#include "base/cpu.h"
#include "feature/feature.h"

extern const Detector hessian_laplace_detector;

/* Writes Lxx Lyy - Lxy^2, and 0 along the image's edge. */
DECLARE_KERNEL(void, hessian_determinants, (const Image *image, Image *out));

/* Writes the columns of a row's maxima among their 8 neighbours that pass the threshold. */
DECLARE_KERNEL(int, row_maxima, (const Image *image, int y, float threshold, int *columns));
