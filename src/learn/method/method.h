/* A way to classify vectors. methods.c lists them. */
#pragma once

#include "base/settings.h"
#include "base/spill.h"
#include "learn/method/labels.h"

/* The most rows that probes_choose() takes. */
#define MOST_PROBES 500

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

	/* If not NULL, sigmoid_calibrate() writes here the best probability of each row that it uses.
	 */
	float *confidences;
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

/* Takes `count` numbers, or one that stands alone if count is SINGLE_FACT. */
typedef void FactSink(const char *name, const float *values, int count, void *arg);

#define SINGLE_FACT (-1)

typedef struct Method
{
	const char *name;
	const Option *options;

	/* Appends the model, using at most `memory` bytes beyond it. The settings include "seed". */
	void (*train)(const TrainingSet *set, const Settings *settings, size_t memory, Writer *model);

	/* Validates fully what train wrote. The result may point into the bytes. */
	const void *(*decode)(Reader *model, const Settings *settings, int dim, int classes);

	/* Writes a probability from 0 to 1 for each class. The caller makes them sum to 1. */
	void (*score)(const void *model, const float *x, float *probabilities);

	/*
	 * Optional: the least memory that train needs, apart from the model, whose size it also
	 * estimates. Only the set's sizes are filled in. It lets training refuse before it starts.
	 */
	size_t (*least_memory)(const TrainingSet *set, const Settings *settings, size_t *model_bytes);

	/* Optional: facts for model_info(). */
	void (*describe)(const void *model, FactSink *sink, void *arg);
} Method;

/* The option "method". */
extern const Option method_choice[];

const Method *method_named(const char *name);

/* The option "method", or the option of that name of any method, or NULL. */
const Option *method_option(const char *name);
