/* Principal component analysis: the directions in which a sample varies most. */
#pragma once

#include "base/random.h"
#include "codebook/sample.h"

typedef struct Pca
{
	float *mean;
	Matrix axes;      /* unit rows, by falling variance; zero rows past the sample's rank */
	float *variances; /* along each axis */
} Pca;

/*
 * Short rows are solved exactly, from their covariance matrix. For long ones that matrix is too
 * large, so a random subspace is drawn towards the leading axes by a few passes over the sample
 * (Halko, Martinsson and Tropp 2011).
 */
Pca pca_train(const Sample *sample, int axes, Rng *rng);

/* Writes each centred row's product with each row of the basis. */
void pca_coordinates(const Sample *sample, const float *mean, const Matrix *basis,
					 Matrix *coordinates);

/* The size of its result, and the most that it holds at once, for a sample of this size. */
size_t pca_result_bytes(int cols, int axes);
size_t pca_memory(size_t rows, int cols, int axes);
