/* The labelled vectors that a method learns from. */
#pragma once

#include "base/spill.h"
#include "learn/method/labels.h"

/* Vectors, in a random order fixed by their content. Every class has at least one. */
typedef struct TrainingSet
{
	size_t rows;
	int dim;
	int classes;
	const uint32_t *labels; /* 0 to classes - 1 */
	const bool *held_out;   /* rows to calibrate on, if any; every class has a row that is not */
	bool half;              /* the rows are stored as halves */
	const Spill *values;
	const uint64_t *offsets;
	bool bytes; /* in place of halves, as in byte_rows.h; only the linear SVM gets such a set */
} TrainingSet;

/* The size of a row as it is stored. */
size_t training_row_bytes(const TrainingSet *set);

/* A row as it is stored: where it lies in memory, or else copied to the buffer. */
const void *training_row_stored(const TrainingSet *set, size_t row, void *buffer);

/*
 * The same for the rows from `first` that have a bit in `wanted`; the others are NULL. The buffer
 * has room for all `count`, at most 64.
 */
void training_rows_stored(const TrainingSet *set, size_t first, size_t count, uint64_t wanted,
						  char *buffer, const void **rows);

/* Both write set->dim floats. */
void training_row(const TrainingSet *set, size_t row, float *out);
void training_row_floats(const TrainingSet *set, const void *stored, float *out);

/* stored.weights, and weights += factor * stored */
float training_row_dot(const TrainingSet *set, const void *stored, const float *weights);
void training_row_add(const TrainingSet *set, float *weights, float factor, const void *stored);

/* Writes the mean and the variance of each column. */
void training_moments(const TrainingSet *set, float *means, double *variances);
