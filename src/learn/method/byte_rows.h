/*
 * A long vector at one byte a number, which halves what a method must read in each pass. Each run
 * of BYTE_RUN numbers has its own unit, since an encoder's parts differ in scale. Rounding then
 * moves a vector by about 1% of its length.
 */
#pragma once

#include "base/base.h"
#include "base/cpu.h"

#define BYTE_RUN 1024

/* The runs' units come first, as floats, and then the numbers. */
static inline size_t
byte_row_units(int dim)
{
	return ROUND_UP((size_t) dim, BYTE_RUN) / BYTE_RUN;
}

static inline size_t
byte_row_size(int dim)
{
	return byte_row_units(dim) * sizeof(float) + ROUND_UP((size_t) dim, sizeof(float));
}

DECLARE_KERNEL(void, byte_row_pack, (const float *x, int dim, void *row));
DECLARE_KERNEL(void, byte_row_floats, (const void *row, int dim, float *out));

/* row.weights, and weights += factor * row */
DECLARE_KERNEL(float, byte_row_dot, (const void *row, int dim, const float *weights));
DECLARE_KERNEL(void, byte_row_add, (const void *row, int dim, float factor, float *weights));
