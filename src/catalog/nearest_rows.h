/* The exact nearest neighbours of many vectors at once, and the labels that they suggest. */
#pragma once

#include "catalog/shortlist.h"
#include "encoder/shapevec.h"

/*
 * For each query, the numbers of the nearest rows and their cosine distances, from mem_alloc(). If
 * the queries are the rows, none is its own neighbour. Fails unless all are alike.
 */
Shortlist *nearest_rows(const ShapeVec *queries, size_t query_count, const ShapeVec *rows,
						size_t row_count, int wanted);

#define LABEL_VOTERS 10

/* Of a list that is not empty, from its rows' labels. *confidence is its share of the votes. */
const char *voted_label(const Shortlist *nearest, char *const *labels, double *confidence);
