/*
 * Four lengths of a surface that no motion changes, and remeshing hardly: the square root of its
 * area, and its standard deviations along its principal axes. Copies have nearly the same.
 */
#pragma once

#include "mesh/bodies.h"
#include "mesh/spread.h"

#define EXTENT_LENGTHS 4

/* Each is the natural logarithm of the length in millimetres, times EXTENT_STEPS. */
#define EXTENT_STEPS 256

typedef struct Extent
{
	int16_t logs[EXTENT_LENGTHS];
} Extent;

/* Copies differ by less. A rod with 12 facets is 2.3% thinner than a round one. */
#define REMESHED 0.04

static inline int16_t
extent_steps(double logarithm)
{
	return (int16_t) lround(fmin(fmax(EXTENT_STEPS * logarithm, INT16_MIN), INT16_MAX));
}

/* In the mesh's unit. */
void extent_lengths(const Mesh *mesh, const Spread *spread, double lengths[EXTENT_LENGTHS]);

/* `millimetres` is the length of the mesh's unit. */
Extent mesh_extent(const Mesh *mesh, double millimetres);
Extent body_extent(const Bodies *bodies, uint32_t body, double millimetres);

/* Lengths that differ by less than this share are as good as equal. */
#define SAME_LENGTH 0.01

/*
 * The cost of two lengths with this logarithm of their ratio. The square root prefers one length
 * that is far off to several that are a little off: parts of one series share most of their
 * dimensions exactly, as screws of one thread do.
 */
static inline double
ratio_cost(double logarithm)
{
	return sqrt(fabs(logarithm) + SAME_LENGTH) - sqrt(SAME_LENGTH);
}

/* The inverse: the logarithm of the ratio that has this cost. */
static inline double
ratio_at_cost(double cost)
{
	return cost * (cost + 2 * sqrt(SAME_LENGTH));
}

/* The largest logarithm of a ratio of lengths. */
static inline double
extent_gap(Extent a, Extent b)
{
	int gap = 0;

	for (int i = 0; i < EXTENT_LENGTHS; i++)
		gap = MAX(gap, MAX(a.logs[i] - b.logs[i], b.logs[i] - a.logs[i]));
	return (double) gap / EXTENT_STEPS;
}
