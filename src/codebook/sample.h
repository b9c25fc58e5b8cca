/* Rows of floats to learn from, read in blocks so that they need not fit in memory. */
#pragma once

#include "base/spill.h"

typedef struct Sample
{
	size_t rows;
	int cols;
	Spill *values;
	size_t memory; /* that the values may take; what learns from them may take as much again */
} Sample;

Sample sample_create(int cols, size_t memory);
void sample_free(Sample *sample);
void sample_add(Sample *sample, const float *rows, size_t count);
void sample_row(const Sample *sample, size_t row, float *out);

/* The mean and variance of each column. */
void sample_moments(const Sample *sample, float *means, float *variances);

/* Blocks are the same whatever the memory, so sums over them are too. */
typedef struct Sweep
{
	const Sample *sample;
	size_t end;
	size_t first; /* the number of the block's first row */
	Matrix block;
	float *buffer;
} Sweep;

size_t sweep_block_rows(int cols);

/* Over the first `rows` rows. Its buffer is in scratch memory. */
Sweep sweep_begin(const Sample *sample, size_t rows);

/* Moves to the next block, and checks for interrupts. */
bool sweep_next(Sweep *sweep);
