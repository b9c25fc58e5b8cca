/*
 * The second stage of a search: a better order for a query's nearest candidates.
 *
 * 1. The cosines of all pairs are blended with those of their grids, as in grids.h.
 * 2. Near pairs are also compared view by view, and that is blended in too.
 * 3. Each point's vector is averaged with those of its mutual neighbours.
 * 4. Those vectors are re-ranked on their neighbour graph, as in rerank.h. Steps 3 and 4 are done
 *    with few neighbours and with many, and the distances averaged.
 * 5. What may be a copy goes first, and then the best match of step 2.
 *
 * A single view has no place in the graph of whole meshes, so for such a query only views count.
 */
#pragma once

#include "search/graph.h"

/*
 * Writes a distance for each point. The query is points[0] and views[0], and the candidates follow
 * in any order. If a candidate's views have a dim of 0, step 1 is left out, and step 2 skips that
 * candidate. For the query of a single view, such a candidate comes last.
 */
void second_stage_distances(const ShapeVec *points, const ShapeVec *views, int count,
							double *distances);
