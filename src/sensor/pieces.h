/* The connected parts of a depth image, as spans of pixels. Results are in scratch memory. */
#pragma once

#include "image/lens.h"

/* Columns left to right - 1 of row y. */
typedef struct Span
{
	uint16_t y, left, right;
	uint32_t piece;
} Span;

typedef struct Pieces
{
	Span *spans; /* in reading order */
	size_t span_count;
	uint32_t count;
	uint32_t *area; /* of each piece, in pixels */
} Pieces;

/* Pixels that touch, even at a corner, are connected unless more than `jump` pixel widths apart. */
Pieces find_surfaces(const Image *image, const Lens *lens, float jump);

/* The regions without data. Their pixels are connected if they share a side. */
Pieces find_gaps(const Image *image);

/* The box to add the first span to. */
#define NO_PIXELS ((PixelBox){UINT16_MAX, UINT16_MAX, 0, 0})

static inline void
box_add_span(PixelBox *box, const Span *span)
{
	*box = (PixelBox){MIN(box->left, span->left), MIN(box->top, span->y),
					  MAX(box->right, span->right), MAX(box->bottom, span->y + 1)};
}
