/*
 * The measures of the Princeton Shape Benchmark (Shilane et al. 2004), and average precision, for
 * one query. With R relevant results in all, h(n) of them among the first n, and ranks i from 1:
 *
 *		nearest neighbour	h(1)
 *		first, second tier	h(R) / R, h(2R) / R
 *		E					the F1 at rank 32: 2 h(32) / (32 + R)
 *		DCG					the sum of 1 / log2(max(i, 2)) over relevant ranks, over its ideal
 *		average precision	the mean of h(i) / i over relevant ranks
 */
#pragma once

#include "base/base.h"

typedef enum RetrievalMeasure
{
	NEAREST_NEIGHBOUR,
	FIRST_TIER,
	SECOND_TIER,
	E_MEASURE,
	DISCOUNTED_GAIN,
	AVERAGE_PRECISION,
	RETRIEVAL_MEASURES
} RetrievalMeasure;

typedef struct RetrievalSums
{
	size_t queries;
	double measures[RETRIEVAL_MEASURES];
} RetrievalSums;

/* Adds a query, given its relevant ranks in ascending order. With fewer than two it is skipped. */
void retrieval_add(RetrievalSums *sums, const uint32_t *ranks, size_t relevant);
