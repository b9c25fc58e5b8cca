/* A way to classify vectors. learn/methods.c lists them. */
#pragma once

#include "base/method_table.h"
#include "learn/method/sigmoid.h"

/* Takes `count` numbers, or one that stands alone if count is SINGLE_FACT. */
typedef void FactSink(const char *name, const float *values, int count, void *arg);

#define SINGLE_FACT (-1)

typedef struct Method
{
	const char *name;
	const Option *options;

	/*
	 * Appends the model, using at most `memory` bytes beyond it. The settings include "seed".
	 * Returns what margins_calibrate() gave it.
	 */
	Calibration (*train)(const TrainingSet *set, const Settings *settings, size_t memory,
						 Writer *model);

	/* Validates fully what train wrote. The result may point into the bytes. */
	const void *(*decode)(Reader *model, const Settings *settings, int dim, int classes);

	/* Writes a probability from 0 to 1 for each class. The caller makes them sum to 1. */
	void (*score)(const void *model, const float *x, float *probabilities);

	/*
	 * The least memory that train needs, apart from the model, whose size it also
	 * estimates. Only the set's sizes are filled in. It lets training refuse before it starts.
	 */
	size_t (*least_memory)(const TrainingSet *set, const Settings *settings, size_t *model_bytes);

	/* Optional: facts for model_info(). */
	void (*describe)(const void *model, FactSink *sink, void *arg);

	bool keeps_examples;    /* so that its model grows with their number */
	bool needs_unit_length; /* its defaults suit only vectors of about that length */
} Method;
