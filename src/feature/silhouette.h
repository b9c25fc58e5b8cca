/* The outline of the object in a depth image, and a frame that turns with it. */
#pragma once

#include "base/cpu.h"
#include "image/depth.h"

#define SILHOUETTE_ORDER 4

/* What one row of a depth image holds. */
typedef struct RowSummary
{
	int left, right; /* the first and last pixel with data; right < left if there is none */
	float nearest, farthest;
	float powers[SILHOUETTE_ORDER + 1]; /* over the pixels with data, the sums of (x - middle)^k */
} RowSummary;

DECLARE_KERNEL(void, summarise_row, (const float *row, int width, float middle, RowSummary *out));

typedef struct Silhouette
{
	PixelBox box; /* no width if the image has no data */
	float nearest, farthest;
	const RowSummary *rows; /* for each row of the image */
	float middle;           /* the column that their powers are taken about */
} Silhouette;

/* In scratch memory. */
Silhouette silhouette_of(const Image *distance);

/*
 * Unit vectors: the first along the silhouette's length, the second across it, each pointing to the
 * side that it is skewed to. The two may be left-handed, so that a mirror image gets the same view.
 * Where the silhouette has no clear length, its threefold or fourfold symmetry decides.
 */
void silhouette_axes(const Silhouette *silhouette, float axes[2][2]);

/* The least and greatest coordinate of a pixel centre along the axis. */
void silhouette_extent(const Silhouette *silhouette, const float axis[2], float extent[2]);
