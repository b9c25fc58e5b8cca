/*
 * The Gaussian kernel K(x, y) = exp(-gamma |x - y|^2) between exemplars. An entry has the same bits
 * in whatever block it is computed, so a cache changes the time that training takes and no more.
 */
#pragma once

#include "learn/method/exemplars.h"

/* Rows of a block are padded to whole vectors, with finite numbers. */
#define GRAM_STRIDE(columns) ROUND_UP((size_t) (columns), 16)

typedef struct Gram
{
	const Exemplars *exemplars;
	size_t size;
	const uint32_t *rows; /* the exemplar at each position */
	float gamma;
	float *squares; /* of each position's distance from the centre */
	float *cache;   /* every entry, in memory, or else */
	Spill *spilled; /* in a temporary file, or else neither */
} Gram;

/* In scratch memory. */
Gram gram_create(const Exemplars *exemplars, const uint32_t *rows, size_t size, float gamma);

/* Computes every entry once, if they fit in `memory` or are slower to compute than to read back. */
void gram_cache(Gram *gram, size_t memory);
void gram_free(Gram *gram);

/* Writes the entries between two lists of positions. The columns ascend. */
void gram_block(const Gram *gram, const uint32_t *rows, size_t row_count, const uint32_t *columns,
				size_t column_count, float *out);

/* 0, 1, 2, ... in scratch memory. */
uint32_t *all_positions(size_t count);

/* Replaces squared distances, padded as a block's row is, by their kernel values. */
DECLARE_KERNEL(void, gaussian_of_distances, (float *values, size_t count, float gamma));

/* The same from the products x.y, where |x|^2 is `square` and the |y|^2 are `squares`. */
DECLARE_KERNEL(void, gaussian_of_products,
			   (float *values, size_t count, float gamma, float square, const float *squares));
