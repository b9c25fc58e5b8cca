/*
 * Re-ranking by diffusion on the neighbour graph of a query and its candidates.
 *
 * With r(i,j) the rank of j among the neighbours of i, the edge between them weighs
 *
 *		cos(i,j)^2 exp(-(r(i,j) + r(j,i)) / neighbours)
 *
 * so it is strong only where each is near the top of the other's list. A random walk of three steps
 * from each point gives it a distribution p. Two points are alike where their walks end in the same
 * places, and the distance from the query q to a candidate c is
 *
 *		1 - 0.9 sum_k sqrt(p(q,k) p(c,k)) - 0.1 cos(q,c).
 */
#pragma once

#include "search/graph.h"

/* The query is points[0]. Writes a distance for each point. Fails unless all are alike. */
void rerank(const ShapeVec *points, int count, double neighbours, double *distances);
