/* Which of the surfaces above a support belong to one object. */
#pragma once

#include "geometry/disjoint_sets.h"
#include "sensor/pieces.h"
#include "segment/support.h"

#define MAX_OVERLAPS 1024

/* Two pieces, one over the other but apart. */
typedef struct Overlap
{
	uint32_t a, b;
} Overlap;

/* Two pieces that touch or nearly do, and at about how many pixels. */
typedef struct Contact
{
	uint32_t a, b;
	uint32_t pixels;
} Contact;

typedef struct Tabletop
{
	const Image *frame;
	Image standing; /* the frame's pixels that are above the support */
	Lens lens;
	Support support;
	float noise, jump; /* in pixel widths */
	Pieces pieces;     /* of `standing` */
	DisjointSets sets; /* of pieces */
	bool *bodies;      /* for each set: whether it holds an object in its own right */
	float *bases;      /* for each piece: the height of the body that it stands on, or 0 */
	Contact *contacts; /* from mem_alloc() */
	size_t contact_count, contact_capacity;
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

/* The set that a piece is in, which has the number of its first piece. */
static inline uint32_t
set_of(const Tabletop *scene, uint32_t piece)
{
	return sets_root(&scene->sets, piece, &(bool){false});
}

void join_pieces(Tabletop *scene, uint32_t a, uint32_t b);
void join_unless_bodies(Tabletop *scene, uint32_t a, uint32_t b);

void note_contact(Tabletop *scene, uint32_t a, uint32_t b);

/*
 * Adds the contacts of the pieces that come within about `gap` of each other, and lists the
 * overlaps. Then each pair has one contact, and the largest come first.
 */
void find_neighbours(Tabletop *scene, double gap);
