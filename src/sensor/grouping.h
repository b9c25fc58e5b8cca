/* Which of the surfaces above a support belong to one object. */
#pragma once

#include "sensor/pieces.h"
#include "sensor/support.h"

#define MAX_OVERLAPS 1024

/* Two pieces, one over the other but apart. */
typedef struct Overlap
{
	uint32_t a, b;
} Overlap;

typedef struct Tabletop
{
	const Image *frame;
	Image standing; /* the frame's pixels that are above the support */
	Lens lens;
	Support support;
	float jump;     /* between surfaces, in pixel widths */
	Pieces pieces;  /* of `standing` */
	uint32_t *sets; /* of pieces */
	Overlap overlaps[MAX_OVERLAPS];
	int overlap_count;
} Tabletop;

/* Whether a pixel is inside a surface, and so is no blend of two at an edge. */
bool is_solid(const Tabletop *scene, const Span *span, int x);

static inline Vec3
pixel_place(const Tabletop *scene, int x, int y)
{
	return support_place(&scene->support,
						 lens_point(&scene->lens, x, y, image_row(scene->frame, y)[x]));
}

/* Joins the pieces that come within about `gap` of each other, and lists the overlaps. */
void join_neighbours(Tabletop *scene, double gap);
