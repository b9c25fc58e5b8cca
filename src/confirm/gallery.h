/* The likenesses that a classifier keeps, and the search among them for a crop. */
#pragma once

#include "confirm/lay.h"

#define MAX_LIKENESSES 1000

typedef struct Gallery
{
	int count;
	Likeness *likenesses;
	bool unstated_is_metres; /* or else a unit that is not known is guessed */
} Gallery;

/* Stored as the count, and each likeness. The result is from mem_alloc(). */
Gallery read_gallery(Reader *reader, int labels);

/*
 * Raises each label's `odds` to the log of the odds that the crop shows one of its likenesses.
 * `prior` has a probability for each label; the likelier ones are tried first, and those at 0
 * never.
 *
 * If `metric`, the crop's distances are metres, and it fails where their scale, or the focal
 * length, cannot be right for shapes of known size.
 */
void gallery_search(const Gallery *gallery, const Glimpse *glimpse, bool metric, const float *prior,
					double *odds);

/* The best log odds of the few likeliest shapes, at their own sizes. The distances are metres. */
double gallery_probe(const Gallery *gallery, const Glimpse *glimpse, const float *prior);
