/* The table or floor that things stand on, and the walls behind it. */
#pragma once

#include "image/plane.h"

#define MAX_PLANES 4
#define OUTLINE_AXES 16

/* Points as seen from above: how far they reach both ways along evenly spaced axes. */
typedef struct Outline
{
	float low[OUTLINE_AXES], high[OUTLINE_AXES];
} Outline;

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
 * Returns false if there is none. The noise is in pixel widths.
 */
bool find_support(const Image *image, const Lens *lens, float noise, Support *support);

Outline outline_empty(void);
void outline_add(Outline *outline, Vec3 place);
bool outline_holds(const Outline *outline, Vec3 place, double margin);

/* The rectangle of least area round the outline: its middle, and its sides, the longer first. */
void outline_rectangle(const Outline *outline, Vec3 *middle, double sides[2]);
