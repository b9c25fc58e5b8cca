/* The table or floor that things stand on, and the walls behind it. */
#pragma once

#include "segment/outline.h"
#include "sensor/plane.h"

#define MAX_PLANES 4

typedef struct Support
{
	Plane plane;
	Mat3 frame;        /* two axes in the plane, then its normal */
	Outline outline;   /* of the part that is seen */
	float pixel_width; /* typical, towards the middle of the image */
	Plane walls[MAX_PLANES];
	int wall_count;
} Support;

/* A point's place in the plane, and its height as z. */
static inline Vec3
support_place(const Support *support, Vec3 point)
{
	return vec3_add(mat3_apply(&support->frame, point), vec3(0, 0, support->plane.offset));
}

/*
 * Of the large planes, takes the one that best fills the middle of the image and faces up in it.
 * If that is the floor under a table with things on it, takes the table. Returns false if there is
 * none. The noise is in pixel widths.
 */
bool find_support(const Image *image, const Lens *lens, float noise, Support *support);

/* The support on a given plane, with no walls. The grid has at most 56 columns. */
Support support_on(const PointGrid *grid, const Plane *plane);

/* From 0 in the middle of the image to 1 at the middle of an edge. */
double off_centre(const PointGrid *grid, const GridPoint *cell);

/* A weight that falls from 1.05 in the middle of the image to 0.05 at its edge. */
double centrality(const PointGrid *grid, const GridPoint *cell);
