/* The nearest neighbours of many points at once, and the labels that they suggest. */
#pragma once

#include "catalog/shortlist.h"

/*
 * For each query, the numbers of the nearest rows, from mem_alloc(). The score is half the squared
 * distance, which for unit vectors is the cosine distance. If the queries are the rows, none is its
 * own neighbour, and `weights`, unless it is NULL, makes the score ward_cost().
 *
 * It is exact up to some thousands of points. Past that, only those that share a leaf in one of
 * several random projection trees (Dasgupta and Freund 2008) are compared, in time n log n.
 */
Shortlist *nearest_rows(const Matrix *queries, const Matrix *rows, const float *weights,
						int wanted);

/* How much the sum of squares grows when groups of so many points, with that score, are joined. */
static inline float
ward_cost(float score, float a, float b)
{
	return 2 * score * a * b / (a + b);
}

#define LABEL_VOTERS 10

/* Of a list that is not empty, from its rows' labels. *confidence is its share of the votes. */
const char *voted_label(const Shortlist *nearest, char *const *labels, double *confidence);
