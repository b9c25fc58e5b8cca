/*
 * Describes a mesh right through: its bores, cavities and walls, which no view from outside shows.
 * The numbers are the square roots of the histograms in hit_counts.h.
 */
#pragma once

#include "feature/describe/hit_counts.h"

#define INSIDE_LENGTH 5816
#define OUTER_PAIRS_LENGTH (DISTANCE_BINS * SIGNED_BINS * SIGNED_BINS * SIGNED_BINS * RADIUS_BINS)

/* The length that each histogram gets. */
typedef struct InsideWeights
{
	float pairs;
	float outer_pairs; /* 0 leaves them out */
	float places, chords;
} InsideWeights;

/*
 * Writes up to INSIDE_LENGTH numbers, and returns their end. They are zeros if no ray met the mesh,
 * and do not depend on placement, scale or mirroring.
 */
float *describe_hits(const Probe *probe, InsideWeights weights, float *out);

/* All of them as encoders weigh them, with unit length. */
void describe_inside(const Probe *probe, float *out);

#define GRID_CELLS (GRID_SIDE * GRID_SIDE * GRID_SIDE)
#define OUTER_GRID_LENGTH (3 * GRID_CELLS)

/*
 * How much of the outer surface faces each axis, in each cell of a grid. Writes OUTER_GRID_LENGTH
 * numbers of unit length. Two meshes' grids compare only once their axes are matched.
 */
void describe_outer_grid(const Probe *probe, float *out);

/* The axes in any order, each either way. A turn's lowest three bits say which are reversed. */
#define GRID_TURNS 48

/* Writes, for each number of a turned grid, its place in the original. Turn 0 changes nothing. */
void turn_outer_grid(int turn, uint16_t sources[OUTER_GRID_LENGTH]);
