/*
 * Histograms of a probe's hits. Each value is shared between its two nearest bins. The kernels add
 * to their bins, and need at least one hit.
 */
#pragma once

#include "base/cpu.h"
#include "feature/describe/probe.h"

/* The last index of a histogram is padded to a multiple of this. */
#define BIN_BLOCK 16

/* Two hits: their distance, the angle of their normals, and how each slopes to the line between. */
#define DISTANCE_BINS 8
#define ANGLE_BINS 4
typedef float PairBins[DISTANCE_BINS][ANGLE_BINS][ANGLE_BINS * ANGLE_BINS];
DECLARE_KERNEL(void, count_hit_pairs, (const Probe *probe, PairBins bins));

/*
 * The same for two outer hits, with their distance from the middle too. The angles have signs,
 * which tell a hollow from a bulge. The mesh has its true proportions.
 */
#define SIGNED_BINS 5
#define RADIUS_BINS 3
typedef float OuterPairBins[DISTANCE_BINS][SIGNED_BINS][RADIUS_BINS][2 * BIN_BLOCK];
DECLARE_KERNEL(void, count_outer_pairs, (const Probe *probe, OuterPairBins bins));

/*
 * Where hits lie, with all octants folded onto one. The channels are how much of them faces each
 * axis: outer hits away from the middle, outer hits towards it, and hidden ones.
 */
#define PLACE_BINS 6
#define PLACE_CHANNELS 9
typedef float PlaceBins[PLACE_BINS][PLACE_BINS][PLACE_BINS][BIN_BLOCK];
DECLARE_KERNEL(void, count_places, (const Probe *probe, PlaceBins bins));

/* The same with nothing folded. */
#define GRID_SIDE 8
typedef float GridBins[GRID_SIDE][GRID_SIDE][GRID_SIDE][BIN_BLOCK];
DECLARE_KERNEL(void, count_grid, (const Probe *probe, GridBins bins));

/* A chord: its length, the angle of the normals at its ends, and their slope to it. */
typedef enum ChordKind
{
	ONLY_CHORD,  /* of its ray */
	OUTER_CHORD, /* the first or last of several: a wall */
	INNER_CHORD,
	CHORD_KINDS
} ChordKind;

#define LENGTH_BINS 10
#define SLOPE_BINS 3
typedef float ChordBins[CHORD_KINDS][LENGTH_BINS][BIN_BLOCK];
DECLARE_KERNEL(void, count_chords, (const Probe *probe, ChordBins bins));
