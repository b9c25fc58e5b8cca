/* The outline of the object in a depth image, and a frame that turns with it. */
#pragma once

#include "feature/depth_view.h"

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
