/*
 * A histogram of pairs of surface points and their normals (Wahl, Hillenbrand and Hirzinger 2003).
 * It describes a whole view, and changes little with the viewpoint and not at all with a turn, a
 * mirror or a change of scale. So it tells a box from a prism after a few views of each.
 *
 * For points a and b with normals m and n, and e the unit vector from a to b, it bins |b - a| over
 * its root mean square, |m - n|, and the lesser and the greater of m.e and -n.e. Points are drawn
 * evenly by surface area.
 */
#pragma once

#include "base/cpu.h"
#include "feature/feature.h"

#define PAIR_LENGTH_BINS 6
#define PAIR_BEND_BINS 7
#define PAIR_SLOPE_BINS 5

/* The two slopes are in order, so they share a triangle of bins. */
#define PAIR_BINS (PAIR_LENGTH_BINS * PAIR_BEND_BINS * PAIR_SLOPE_BINS * (PAIR_SLOPE_BINS + 1) / 2)

/*
 * Writes the square roots of PAIR_BINS shares, which have unit length; or zeros, if the view has no
 * surface wide enough for a normal.
 */
void pair_histogram(const View *view, float *out);

extern const GlobalDescriptor point_pairs_descriptor;

#define PAIR_POINTS 512
#define PAIR_PARTNERS 16

/* Point i pairs with the PAIR_PARTNERS after it, so the first of them are repeated at the end. */
typedef struct Surfels
{
	float place[3][PAIR_POINTS + PAIR_PARTNERS]; /* scaled to a mean square distance of 1 */
	float normal[3][PAIR_POINTS + PAIR_PARTNERS];
} Surfels;

/* The bins of the pairs (i, i + offset). */
DECLARE_KERNEL(void, bin_pairs, (const Surfels *surfels, int offset, int32_t bins[PAIR_POINTS]));

/* A pixel with a normal, and the surface area that it shows. */
typedef struct Drawn
{
	int x, y;
	float area;
} Drawn;

/* Takes a pixel after each equal share of the area of every other row. False if there is none. */
DECLARE_KERNEL(bool, draw_by_area, (const Image *heights, Drawn drawn[PAIR_POINTS]));

/* Slopes are measured between the pixels this far to each side. */
#define SURFEL_REACH 2
