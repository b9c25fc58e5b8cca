/* The inner loops of voting with point pairs. */
#pragma once

#include "base/cpu.h"
#include "geometry/space.h"

#define MAX_REACH 24 /* in spacings */

/* 3 x 3 on each of three faces of a cube, so that the axes are at the centres of bins. */
#define NORMAL_BINS 27

#define PAIR_KEYS (MAX_REACH * (2 * MAX_REACH + 1) * NORMAL_BINS)

#define TURN_BITS 8 /* of a pair's direction about the normal */
#define TURN_BINS 32
#define VOTERS_PADDING 16

/* Surfels laid out for the kernel. */
typedef struct Voters
{
	size_t count;
	Vec3 origin;
	double unit;
	float *columns; /* x, y, z from the origin, in that unit, and then the normals' */
} Voters;

/* In the voters' coordinates. The last axis is the normal. */
typedef struct Reference
{
	float point[3], axes[3][3];
	float bins_per_unit;
	float reach; /* in bins, up to MAX_REACH */
} Reference;

/*
 * Writes key << TURN_BITS | turn for each voter that is within reach and not on the normal, and
 * returns how many. There is room for the voters and their padding.
 */
DECLARE_KERNEL(size_t, describe_pairs,
			   (const Voters *voters, const Reference *reference, uint32_t *out));

/* For each row of TURN_BINS tallies: the largest sum of two neighbours << 5 | the first's bin. */
DECLARE_KERNEL(void, find_peaks, (const uint16_t *tallies, size_t rows, uint32_t *peaks));
