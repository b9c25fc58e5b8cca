/*
 * Exact nearest neighbours by Euclidean distance.
 *
 * One query against many rows is limited by memory, so the scan reads a sketch of one byte a
 * number. With x' the sketch of row x and q' the rounded query, the triangle inequality gives
 *
 *		|x - q| >= |x' - q'| - |x - x'| - |q - q'|
 *
 * and a row is read in full only when that bound does not rule it out.
 */
#pragma once

#include "learn/method/exemplars.h"
#include "learn/method/shortlist.h"

/* Rows are sketched in blocks of this many, and numbers in groups of four. */
#define SKETCH_BLOCK 64

typedef struct SketchBlock
{
	float step[SKETCH_BLOCK];   /* x' = centre + step * code */
	float square[SKETCH_BLOCK]; /* |x' - centre|^2 */
	float error[SKETCH_BLOCK];  /* |x - x'|; infinite past the last row */
} SketchBlock;

typedef struct NeighbourIndex
{
	Exemplars exemplars;
	int groups;
	SketchBlock *blocks;
	int8_t *codes;    /* [block][group][row][4] */
	const bool *skip; /* rows that are not to be found, or NULL */
} NeighbourIndex;

NeighbourIndex neighbour_index(const Exemplars *exemplars);
void neighbour_index_free(NeighbourIndex *index);

/* The k nearest rows, or all if there are fewer, by squared distance. In scratch memory. */
DECLARE_KERNEL(Shortlist, nearest_rows, (const NeighbourIndex *index, const float *x, int k));

/* Codes a row into the index. */
DECLARE_KERNEL(void, sketch_row, (NeighbourIndex * index, size_t row));

/* A Method's least_memory, for one that keeps its rows and an index of them. */
size_t neighbour_memory(const TrainingSet *set, const Settings *settings, size_t *model_bytes);
