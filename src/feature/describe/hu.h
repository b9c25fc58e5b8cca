/*
 * Hu's seven moment invariants (1962). With m(p, q) the image's central moment of x^p y^q, divided
 * by its mass to the power 1 + (p + q) / 2, and
 *
 *		a = m20 - m02 + 2i m11,   b = m30 + m12 + i (m21 + m03),   c = m30 - 3 m12 + i (3 m21 - m03)
 *
 * they are  m20 + m02,  |a|^2,  |c|^2,  |b|^2,  Re(c b*^3),  Re(a b*^2)  and  Im(c b*^3).
 */
#pragma once

#include "feature/feature.h"

#define HU_DIM 7

/* Returns false if the image has no mass. Otherwise writes also its centroid, x and y. */
bool hu_moments(const Image *image, double moments[HU_DIM], float centroid[2]);

/*
 * One row for the whole view. The moments span many orders of magnitude, so it holds the logarithm
 * of the first, and each of the others as a signed root, relative to the first.
 */
extern const Descriptor hu_descriptor;
