/* Probabilities for a method that gives each class a margin, through one sigmoid for all. */
#pragma once

#include "learn/method/method.h"
#include "learn/method/sigmoid.h"

/* Writes a margin for each class. */
typedef void MarginFunction(const void *model, const float *x, float *margins);

/* Rows to judge a model on: some of those held out, or of all rows if none is. */
typedef struct Validation
{
	size_t count;
	uint32_t *rows;
	const bool *skip; /* what the model must not have seen: the set's held_out, or NULL */
} Validation;

/* In scratch memory. */
Validation validation_choose(const TrainingSet *set);

/* How many validation rows have their largest margin in their own class. */
size_t validation_right(const TrainingSet *set, const Validation *validation,
						MarginFunction *margins, const void *model);

Calibration margins_calibrate(const TrainingSet *set, const Validation *validation,
							  MarginFunction *margins, const void *model);

void margins_to_probabilities(Sigmoid sigmoid, float *margins, int classes);
