/*
 * Screening: ruling out rows that cannot be support vectors before the solver visits them. With
 * many classes, nearly every row is far on the negative side of nearly every plane. One 16-bit
 * matrix product, of a block of rows and a snapshot of all planes, finds the exceptions.
 */
#pragma once

#include "learn/method/method.h"
#include "linalg/panel.h"

#define SCREENING_PLANES 128

/* A bit for each plane. */
typedef unsigned __int128 PlaneSet __attribute__((aligned(8)));

static inline PlaneSet
plane_bit(int plane)
{
	return (PlaneSet) 1 << plane;
}

/* The set is not empty. */
static inline int
lowest_plane(PlaneSet set)
{
	return (uint64_t) set ? __builtin_ctzll((uint64_t) set)
						  : 64 + __builtin_ctzll((uint64_t) (set >> 64));
}

/* A row x, whose product with the common direction is `along`, passes a plane if this is >= 0. */
typedef struct ScreeningPlanes
{
	Matrix weights;                 /* weights.x */
	float shifts[SCREENING_PLANES]; /* + shift * along */
	float biases[SCREENING_PLANES]; /* + bias */
} ScreeningPlanes;

typedef struct Screening Screening;

/* `rows` is a multiple of PANEL_TILE_ROWS, and `cols` is the set's dim or more. */
size_t screening_memory(size_t rows, int cols);

/* In scratch memory, apart from what screening_free() frees. */
Screening *screening_create(size_t rows, int cols);
void screening_free(Screening *screening);

void screening_load(Screening *screening, const ScreeningPlanes *planes);

/* Takes a block's rows as they are stored. Those that are NULL are not asked about. */
void screening_rows(Screening *screening, const TrainingSet *set, const void **rows, size_t count);

/* A bit for each plane that a row of that block passes, or is within rounding of passing. */
PlaneSet screening_passes(const Screening *screening, size_t row, float along);
