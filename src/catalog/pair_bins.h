/*
 * The inner loops of counting point pairs, and of comparing counts. Stored counts depend on these
 * bins, so they never change.
 */
#pragma once

#include "base/base.h"
#include "base/cpu.h"

#define PAIR_POINTS 8192

/* Of the distance, four rows to each halving, from 1 down. */
#define DISTANCE_ROWS 32

/* The two normals against the line between the points, in either order; and against each other. */
#define SLANTS 6
#define SLANT_PAIRS (SLANTS * (SLANTS + 1) / 2)
#define BENDS 7
#define ANGLE_COLUMNS (SLANT_PAIRS * BENDS)

/* The bin of a pair that is too short. */
#define NO_BIN (DISTANCE_ROWS * ANGLE_COLUMNS)

/* Points less than 1 apart, and their normals. Each column holds them twice over. */
typedef struct PairPoints
{
	int count;
	float columns[6][2 * PAIR_POINTS];
} PairPoints;

typedef struct PairBins
{
	int32_t bins[PAIR_POINTS];
	float heights[PAIR_POINTS]; /* between the two tangent planes if they are parallel, or 0 */
	float distances[PAIR_POINTS];
} PairBins;

/* Pairs each point with the one that comes `offset` later. */
DECLARE_KERNEL(void, file_pairs, (const PairPoints *points, int offset, PairBins *out));

/* A level is the logarithm of a count. */
#define LEVELS_PER_DOUBLING 8
#define MAX_SHORTFALL (3 * LEVELS_PER_DOUBLING)
#define MAX_SURPLUS (16 * LEVELS_PER_DOUBLING)

/* A run of a piece's bins, and the same of a whole. */
typedef struct Bins
{
	const uint8_t *piece, *weights, *whole;
	int count;
	int lift;  /* is added to the whole's levels... */
	int spill; /* ...once none is more than this below the highest */
} Bins;

/* Weighted sums over the differences of the levels. */
typedef struct BinSums
{
	int32_t shortfall, surplus; /* each up to its limit */
	double uneven;              /* the squares, about their mean */
} BinSums;

DECLARE_KERNEL(BinSums, compare_bins, (Bins bins));

/* Rises by 2^23 as a positive number doubles, and nearly as its logarithm in between. */
static inline int32_t
float_order(float number)
{
	int32_t bits;

	memcpy(&bits, &number, sizeof(bits));
	return bits;
}
