/* Labelled vectors in Gaussian clusters, for the classifiers' tests and benchmarks. */
#pragma once

#include "learn/method/method.h"

typedef struct Clusters
{
	Matrix vectors;
	int classes;
	uint32_t *labels;
} Clusters;

/*
 * Noise has deviation 1 in each dimension, and each class has two clusters, whose centres lie about
 * `separation` from any other. The centres do not depend on the seed. Halves hold the numbers
 * exactly.
 */
Clusters clusters_create(size_t rows, int dim, int classes, double separation, uint64_t seed);

/* A fifth of the rows are held out. */
TrainingSet clusters_training_set(const Clusters *clusters, bool half);
