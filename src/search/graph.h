/* The neighbour graph of a query, which is point 0, and its candidates, in scratch memory. */
#pragma once

#include "encoder/shapevec.h"

#define MAX_CANDIDATES 2000

/* Between every two points. Fails unless all are alike, and past MAX_CANDIDATES. */
Matrix cosine_matrix(const ShapeVec *points, int count);

/*
 * Row i has each point's place among the neighbours of point i, from 0. Equal cosines share a
 * place, so that the order of the candidates does not matter.
 */
const int *neighbour_ranks(const Matrix *cosines);

/* The cosines that the points would have if each were the weighted mean of its neighbours. */
Matrix cosines_after_averaging(const Matrix *cosines, double neighbours);

/* Writes each point's distance from the query, as rerank.h defines it. */
void diffuse(const Matrix *cosines, double neighbours, double *distances);
