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

/*
 * Two parallel tangent planes have a gap. It has 32 rows to each halving, and a column for each
 * doubling of the points' distance over the gap.
 */
#define GAP_ROWS (9 * 32)
#define GAP_COLUMNS 6

/* A gap is its bin, above so many bits that say how far it lies towards the next row. */
#define GAP_BITS 18

/* Points less than 1 apart, and their normals. Each column holds them twice over. */
typedef struct PairPoints
{
	int count;
	float columns[6][2 * PAIR_POINTS];
} PairPoints;

typedef struct PairBins
{
	int32_t bins[PAIR_POINTS];
	int32_t gaps[PAIR_POINTS];
	int gap_count;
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
