/* The sets of pieces that may be objects, each with what is known of its shape and its borders. */
#pragma once

#include "segment/grouping.h"

#define PART_SAMPLES 48

/* Of a part's outline, in pixels. */
typedef enum Rim
{
	RIM_ALL,
	RIM_EXPOSED, /* something farther lies past it */
	RIM_FOOT,    /* it meets the support */
	RIM_HIDDEN,  /* something nearer lies past it */
	RIM_KINDS
} Rim;

typedef struct Part
{
	uint32_t piece; /* its largest */
	uint32_t area, pieces;
	PixelBox box;
	float rim[RIM_KINDS];
	int count;
	Vec3 points[PART_SAMPLES]; /* spread evenly over its pixels */

	/* These follow from the points. */
	Vec3 places[PART_SAMPLES]; /* on the support */
	Vec3 middle;               /* their mean */
	Outline plan;
	double width;           /* of a pixel */
	double low, high;       /* heights */
	double spreads[3];      /* the deviations along its principal axes, the largest first */
	double upright;         /* the cosine between the last of those axes and the vertical */
	double open;            /* see open_chords() */
	double flat;            /* the share of it that one plane holds */
	double aloft, overhang; /* the shares seen under its lowest point, and under itself */
} Part;

/*
 * For each piece, the part that its set makes, or NULL. Only the first piece of each set that has
 * a body gets one. Adds to the scene's contacts where parts border on each other in the image.
 */
Part **survey_parts(Tabletop *scene);

/* The other is the smaller, and the contact is theirs. */
void part_absorb(const Tabletop *scene, Part *part, const Part *other, const Contact *shared);

/* Of chords from one part to the other, the share that pass through open space (Asafi 2013). */
double open_chords(const Tabletop *scene, const Part *a, const Part *b);
