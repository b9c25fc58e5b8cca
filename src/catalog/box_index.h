/*
 * Finds which of many boxes, in any few dimensions, meet another. The boxes are known from the
 * start and sorted into a k-d tree, but each is found only once it has been admitted. A node's
 * bounds hold just its admitted boxes, so a search pays nothing for the others, however many are
 * alike.
 */
#pragma once

#include "base/base.h"

typedef struct BoxIndex BoxIndex;

/* Each row is a box: its lower bounds, and then its upper. It refers to them. From mem_alloc(). */
BoxIndex *box_index_create(const Matrix *boxes);

void box_index_admit(BoxIndex *index, uint32_t box);

/* The box is also tried with each shift added to its first dimension. */
typedef struct BoxQuery
{
	uint32_t box;
	const double *shifts;
	int shift_count; /* 0 leaves the first dimension free */
	void (*visit)(void *arg, uint32_t box);
	void *arg;
} BoxQuery;

/* Visits each admitted box that meets the query, once. */
void box_index_search(const BoxIndex *index, const BoxQuery *query);
