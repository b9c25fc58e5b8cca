/*
 * The second stage of a search: a better order for a query's nearest candidates.
 *
 * 1. The nearest are compared with the query view by view, and trade places accordingly.
 * 2. Each point's vector is averaged with those of its mutual neighbours.
 * 3. Those vectors are re-ranked on their neighbour graph, as in rerank.h.
 *
 * A single view has no place in the graph of whole meshes, so for such a query only views count.
 */
#pragma once

#include "search/graph.h"

/* Of a mesh's candidates, only so many of the nearest are compared view by view. */
#define CANDIDATES_WITH_VIEWS 50

/*
 * The query is points[0] and views[0], and the candidates follow in any order. A candidate's views
 * may have a dim of 0, and it then keeps its place in the first step, or for a single view comes
 * last. Writes a distance for each point.
 */
void second_stage_distances(const ShapeVec *points, const ShapeVec *views, int count,
							double *distances);
