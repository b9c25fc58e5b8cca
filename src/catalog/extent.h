/*
 * Four lengths of a surface that no motion changes, and remeshing hardly: the square root of its
 * area, and its standard deviations along its principal axes. Copies have nearly the same.
 */
#pragma once

#include "mesh/bodies.h"

#define EXTENT_LENGTHS 4

/* Each is the natural logarithm of the length in millimetres, times EXTENT_STEPS. */
#define EXTENT_STEPS 256

typedef struct Extent
{
	int16_t logs[EXTENT_LENGTHS];
} Extent;

/* Copies differ by less. A rod with 12 facets is 2.3% thinner than a round one. */
#define REMESHED 0.04

/* `millimetres` is the length of the mesh's unit. */
Extent mesh_extent(const Mesh *mesh, double millimetres);
Extent body_extent(const Bodies *bodies, uint32_t body, double millimetres);

/* The largest logarithm of a ratio of lengths, once the first has grown by e^growth. */
static inline double
extent_gap(Extent a, Extent b, double growth)
{
	double gap = 0;

	for (int i = 0; i < EXTENT_LENGTHS; i++)
		gap = MAX(gap, fabs(growth + (double) (a.logs[i] - b.logs[i]) / EXTENT_STEPS));
	return gap;
}

/* The logarithm of how much larger the second is. */
static inline double
extent_growth(Extent a, Extent b)
{
	int sum = 0;

	for (int i = 0; i < EXTENT_LENGTHS; i++)
		sum += b.logs[i] - a.logs[i];
	return (double) sum / (EXTENT_LENGTHS * EXTENT_STEPS);
}
