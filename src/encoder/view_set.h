/*
 * The short vectors of all views of an input, in one shapevec of bytes: VIEW_DIMS numbers for each
 * view, for a mesh its outer grid, and then a mark that rounding never gives, so that no other
 * vector passes for one.
 */
#pragma once

#include "base/cpu.h"
#include "encoder/shapevec.h"
#include "feature/describe/inside.h"

#define VIEW_DIMS 128
#define MOST_VIEWS_IN_SET ((MAX_BYTE_DIMENSIONS - OUTER_GRID_LENGTH - 1) / VIEW_DIMS)

typedef struct ViewSetParts
{
	Matrix views;                  /* a row of VIEW_DIMS numbers for each */
	float grid[OUTER_GRID_LENGTH]; /* only of a mesh */
} ViewSetParts;

/* In scratch memory. */
ShapeVec view_set_create(uint64_t encoder, Subject subject, const ViewSetParts *parts);

/* OUTER_GRID_LENGTH numbers, or NULL for a single view. Fails unless it is a set of views. */
const int8_t *view_set_grid(const ShapeVec *set);

/*
 * The cosine distance from each view to the nearest of the other set, averaged over both sets. If
 * only one is of a whole mesh, just the other's view counts. Fails unless both are sets of views
 * from one encoder.
 */
double view_set_distance(const ShapeVec *a, const ShapeVec *b);

typedef struct OpenSet
{
	int count;
	const int8_t (*views)[VIEW_DIMS];
	float *scales;  /* bring each view to unit length; 0 for a blank one */
	float *nearest; /* each one's highest cosine so far */
} OpenSet;

/* Raises `nearest` in both, by the cosines between all their views. */
DECLARE_KERNEL(void, match_views, (const OpenSet *left, const OpenSet *right));
