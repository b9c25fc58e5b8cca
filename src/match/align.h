/*
 * Aligns two surfaces by iterating closest points (Besl and McKay 1992), with Chen and Medioni's
 * point-to-plane steps, a free scale, and distances taken both ways.
 */
#pragma once

#include "match/nearest.h"

/* A surface, and the points on it whose distances to the other surface count. */
typedef struct Probed
{
	SurfaceTree *tree;
	Vec3 *points;
} Probed;

/* Takes x on the first surface to scale * turn x + shift, near the second. */
typedef struct Alignment
{
	Mat3 turn; /* a rotation, perhaps with a reflection */
	Vec3 shift;
	double scale;
	double error; /* the mean squared distance, in the second surface's units */
} Alignment;

/* From a point of one side to the other surface. */
double squared_gap(const Probed sides[2], const Alignment *alignment, int side, Vec3 point);

/* The error over `count` points of each side, or INFINITY as soon as it must pass `bound`. */
double alignment_error(const Probed sides[2], const Alignment *alignment, int count, double bound);

/* Takes up to `steps` steps down the error over `count` points of each side. */
Alignment refine_alignment(const Probed sides[2], Alignment start, int count, int steps);
