/* A way to classify vectors. methods.c lists them. */
#pragma once

#include "base/settings.h"
#include "base/spill.h"

#define MAX_CLASSES 10000

/* Vectors, in an order fixed by their content. Every class has at least one. */
typedef struct TrainingSet
{
	size_t rows;
	int dim;
	int classes;
	const uint32_t *labels; /* 0 to classes - 1 */
	const bool *held_out;   /* rows to calibrate on; every class has a row that is not */
	bool half;              /* the rows are stored as halves */
	const Spill *values;
	const uint64_t *offsets;
} TrainingSet;

/* Writes set->dim floats. */
void training_row(const TrainingSet *set, size_t row, float *out);

typedef struct Method
{
	const char *name;
	const Option *options;

	/* Appends the model, using at most `memory` bytes beyond it. */
	void (*train)(const TrainingSet *set, const Settings *settings, size_t memory, Writer *model);

	/* Validates fully what train wrote. The result may point into the bytes. */
	const void *(*decode)(Reader *model, const Settings *settings, int dim, int classes);

	/* Writes a probability from 0 to 1 for each class. The caller makes them sum to 1. */
	void (*score)(const void *model, const float *x, float *probabilities);
} Method;
