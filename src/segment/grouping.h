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

/* What is summed over a contact. */
typedef enum ContactSum
{
	NEAR,        /* about how many pixels come within the gap of the other piece */
	OVER,        /* not 0 if they are an Overlap */
	SEAM,        /* the pixels that are next to the other's, on one surface */
	SEAM_HEIGHT, /* their heights */
	SEAM_SHARP,  /* how concave the surface is there, over a few pixels */
	SEAM_WIDE,   /* and over many */
	STEP,        /* the other pixels of their border in the image */
	STEP_DROP,   /* how far b lies behind a there, in pixel widths */
	CONTACT_SUMS
} ContactSum;

/* Two pieces or sets that touch, nearly do, or border on each other in the image. */
typedef struct Contact
{
	uint32_t a, b; /* a < b */
	float sums[CONTACT_SUMS];
	float rank;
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
	bool *bodies;      /* for each set: whether it has a piece that merging.h judges */
	float *bases;      /* for each piece: the height of the body that it stands on, or 0 */
	Contact *contacts; /* from mem_alloc() */
	size_t contact_count, contact_capacity;
	Overlap overlaps[MAX_OVERLAPS];
	int overlap_count;

	/* Takes the place of pair_odds() while its weights are being fitted. */
	float (*tutor)(const struct Tabletop *scene, const Contact *contact, const float *clues);
} Tabletop;

/* Whether a pixel is inside a surface, and so is no blend of two at an edge. */
static inline bool
is_solid(const Tabletop *scene, const Span *span, int x)
{
	const Image *image = &scene->standing;

	if (x == span->left || x == span->right - 1 || span->y == 0 || span->y == image->height - 1)
		return false;

	const float *pixel = image_row(image, span->y) + x;
	float limit = scene->jump * pixel_width(&scene->lens, *pixel);

	return fabsf(pixel[-image->width] - *pixel) <= limit &&
		   fabsf(pixel[image->width] - *pixel) <= limit;
}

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

/* A contact to add to. It lasts until the next call. */
Contact *contact_between(Tabletop *scene, uint32_t a, uint32_t b);

/* Sums the contacts up, to one for each pair of sets. */
void gather_contacts(Tabletop *scene);

/* Sorts them, the highest rank first. */
void rank_contacts(Tabletop *scene);

/*
 * Adds the contacts of the pieces that come within about `gap`, and lists the overlaps. It looks at
 * one pixel in every `stride`.
 */
void find_neighbours(Tabletop *scene, double gap, int stride);

/* Joins those pieces, the closest first, but never two sets that have a body each. */
void join_neighbours(Tabletop *scene);
