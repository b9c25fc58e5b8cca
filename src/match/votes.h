/*
 * Proposes motions by voting with point pairs (Drost et al. 2010). Seen from a reference surfel, a
 * second one has a distance from the reference's normal, a height, and a normal of its own: four
 * numbers that no motion changes, and that tell left from right. A table files the model's pairs by
 * them. Each pair from a reference in the scene then votes for the model's surfels that have a like
 * pair, and for the turn about the normal that brings the two together.
 *
 * Flat and round faces fill a few of the table's buckets with pairs that say little. So the rarest
 * pairs vote first and count most, and voting stops at a fixed amount of work.
 */
#pragma once

#include "geometry/motion.h"
#include "match/pairs.h"

#define MAX_MODEL_SURFELS 32768

typedef struct PairTable PairTable;

typedef struct Proposal
{
	Motion motion; /* from the scene to the model */
	int votes;
} Proposal;

/*
 * The model's surfels are about `spacing` apart, as from thin_surfels(), and there is at least one.
 * Pairs reach up to 24 spacings, or less if they would be more than a few million. From
 * mem_alloc().
 */
PairTable *pair_table_create(const Surfel *surfels, size_t count, double spacing);
void pair_table_free(PairTable *table);

/* The scene's surfels, at about the same spacing. The columns are from mem_alloc(). */
Voters voters_create(const Surfel *surfels, size_t count);

/*
 * Writes up to `wanted` motions, best first, that take the reference to one of the model's surfels,
 * and returns how many. The reference's normal must point the way that the model's does; the signs
 * of the other normals play no part. Each motion has this scale, and a reflection if it is
 * negative.
 */
int propose_motions(const PairTable *table, const Voters *voters, Surfel reference, double scale,
					Proposal *out, int wanted);
