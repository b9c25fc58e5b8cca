/* Training vectors that a model keeps, at the precision they came in. */
#pragma once

#include "base/cpu.h"
#include "learn/method/method.h"

typedef struct Exemplars
{
	size_t rows;
	int dim;
	bool half;
	float variance;      /* the mean squared distance of the training set from its centre */
	const float *centre; /* the mean of the training set */
	const void *values;
	const uint32_t *labels;
} Exemplars;

/*
 * Writes the mean row and returns the mean squared distance from it, or 1 if all rows are equal.
 * Outliers do not count. Fails on a spread whose squares floats cannot hold.
 */
float training_spread(const TrainingSet *set, float *centre);

size_t exemplars_bytes(const TrainingSet *set);

/*
 * Appends the set's rows in the given order, or in their own if that is NULL. Fails at once unless
 * they and `reserve` more bytes fit in a value. The result points into the model, and lasts while
 * no more than those bytes are appended.
 */
Exemplars exemplars_write(const TrainingSet *set, const uint32_t *order, size_t reserve,
						  Writer *model);

/* Cuts the exemplars that end the model down to these rows, which ascend. */
void exemplars_keep(const Exemplars *exemplars, const uint32_t *rows, size_t count, Writer *model);

Exemplars exemplars_read(Reader *model, int dim, int classes);

/* Writes `count` numbers of a row, from `first` on, less those of the centre. */
DECLARE_KERNEL(void, exemplar_centred,
			   (const Exemplars *exemplars, size_t row, int first, int count, float *out));

/* Writes the squared distances from x to `count` rows, from `first` on. */
DECLARE_KERNEL(void, exemplar_distances,
			   (const Exemplars *exemplars, size_t first, size_t count, const float *x,
				float *out));
