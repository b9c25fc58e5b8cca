/*
 * A mixture of Gaussians with diagonal covariances, fitted by expectation-maximisation from a
 * k-means start.
 *
 * The log-density of every word is linear in (x, x^2), so one product in 16-bit integers bounds
 * them all from above. Only the few words whose bound comes near the best are then evaluated in
 * floats; the others have a posterior under POSTERIOR_FLOOR, and count as zero.
 */
#pragma once

#include "codebook/codebook.h"

#define POSTERIOR_FLOOR 1e-4F

/* No variance falls below `bound` times the largest variance of the sample's columns. */
Codebook gmm_train(const Sample *sample, int words, double bound, StoppingRule stop, Rng *rng);

void gmm_prepare(Codebook *codebook);

/* Sums of q, and of q (x, x^2) in rescaled coordinates, where q is a word's posterior. */
typedef struct Moments
{
	float *mass;
	float *sums; /* 2 * padded numbers for each word */
} Moments;

/* Zeroed, in scratch memory. */
Moments gmm_moments(const Codebook *codebook);

/* Adds the rows to the moments, and returns the sum of their log-likelihoods. */
DECLARE_KERNEL(double, gmm_accumulate,
			   (const Codebook *codebook, const Matrix *rows, const Moments *moments));

/* Writes the Fisher vector that encoding.h defines, signed-square-rooted but not yet scaled. */
DECLARE_KERNEL(void, gmm_root_gradients,
			   (const Codebook *codebook, const Moments *moments, float *out));
