/* The exact nearest neighbours of many rows at once, and the labels that they suggest. */
#pragma once

#include "catalog/extent.h"
#include "catalog/shortlist.h"
#include "encoder/shapevec.h"

typedef struct Shape
{
	ShapeVec vec;
	Extent extent;
} Shape;

/*
 * For each query, the numbers of the nearest rows, from mem_alloc(). The score is the cosine
 * distance plus a cost for unlike proportions: in a view, all long bars are the same thin line. If
 * the queries are the rows, none is its own neighbour. Fails unless all vectors are alike.
 */
Shortlist *nearest_rows(const Shape *queries, size_t query_count, const Shape *rows,
						size_t row_count, int wanted);

#define LABEL_VOTERS 10

/* Of a list that is not empty, from its rows' labels. *confidence is its share of the votes. */
const char *voted_label(const Shortlist *nearest, char *const *labels, double *confidence);
