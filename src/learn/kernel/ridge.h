/*
 * Least squares with a Gaussian kernel, for all classes at once. The margin of a class is
 *
 *		sum_j w_j exp(-gamma |x - landmark_j|^2)
 *
 * fitted to 1 for its own rows and 0 for the others. The landmarks are a few hundred of the rows
 * (Williams and Seeger 2001), so the model's size is bounded, and training is one pass.
 *
 * Stored as the landmarks, and the weights of each class.
 */
#pragma once

#include "learn/method/exemplars.h"

typedef struct KernelRidge
{
	Exemplars landmarks;
	int classes;
	const float *weights;
} KernelRidge;

/* As a Method's. The rows are taken to vary by a mean square of at least 1. */
size_t kernel_ridge_least_memory(const TrainingSet *set, size_t *model_bytes);
void kernel_ridge_train(const TrainingSet *set, Writer *model);
KernelRidge kernel_ridge_decode(Reader *reader, int dim, int classes);

/*
 * Writes each class's log odds, less a constant. They are calibrated on rows left out one at a
 * time, so they lie close together if the vectors say little about the classes.
 */
void kernel_ridge_odds(const KernelRidge *ridge, const float *x, float *odds);
