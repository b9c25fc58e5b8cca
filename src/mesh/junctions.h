/*
 * A junction is an edge with four or more triangles, where solids touch or overlap. To tell the
 * solids apart, its triangles must be paired.
 */
#pragma once

#include "geometry/disjoint_sets.h"
#include "mesh/surface.h"

/* A triangle on an edge: the edge's higher place << 32 | triangle << 1 | it runs towards that. */
typedef uint64_t Side;

static inline uint32_t
side_triangle(Side side)
{
	return (uint32_t) side >> 1;
}

/*
 * Two triangles are wound alike if they run along their edge in opposite directions. Returns false
 * if that contradicts earlier joins, as it does on a Moebius strip.
 */
static inline bool
join_sides(const DisjointSets *sets, Side a, Side b)
{
	return sets_join(sets, side_triangle(a), side_triangle(b), ((a ^ b) & 1) == 0);
}

/*
 * Junction j has the sides from starts[j] up to starts[j + 1], an even number. `sets` has joined
 * the triangles across all plain edges, and gets the pairs. Sets `open` for a triangle at which a
 * join contradicts the others.
 */
void join_junctions(const Surface *surface, const Side *sides, const uint32_t *starts,
					uint32_t count, const DisjointSets *sets, bool *open);
