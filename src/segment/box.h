/*
 * Which pixels of a detector's plain box are its object. The box is cut into pieces like a frame,
 * and a net judges each by where it and its group lie: the object fills the middle and ends near
 * the sides, while the table and the neighbours run out of them.
 *
 * eval/segment_weights.c fits the net on simulated scenes.
 */
#pragma once

#include "segment/grouping.h"

#define REGION_CLUES 9
#define BOX_CLUES (2 * REGION_CLUES + 6)

typedef struct BoxContents
{
	Pieces pieces;             /* of all but the table */
	float (*clues)[BOX_CLUES]; /* of each */
} BoxContents;

/* Whether the image has data along much of its border. A mask only touches its box. */
bool is_plain_box(const Image *image);

/* In scratch memory, as is the next. The noise is in pixel widths. */
BoxContents box_contents(const Image *image, const Lens *lens, float noise);

/* For each pixel, the probability that it is the object's. */
Image box_chances(const Image *image, const Lens *lens, float noise);
