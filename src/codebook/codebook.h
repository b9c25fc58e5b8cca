/* The words that descriptors are compared with: k-means centres, or a mixture of Gaussians. */
#pragma once

#include "base/bytes.h"
#include "base/random.h"
#include "codebook/sample.h"
#include "linalg/panel.h"

#define MAX_WORDS 65536
#define MAX_ITERATIONS 1000

/* Tables that gmm_prepare() derives. Rows are padded with zeros to `padded` numbers. */
typedef struct Mixture
{
	int padded;
	float *rescale;     /* for each dimension; the rest is in these rescaled coordinates */
	float *means;       /* for each word */
	float *sharpness;   /* for each word: 1 / sigma */
	float *log_heights; /* log of prior times peak density */
} Mixture;

typedef struct Codebook
{
	int words;
	int dim;
	const float *means;
	const float *variances; /* diagonal; NULL for k-means */
	const float *priors;    /* likewise */
	int iterations;
	const float *trace; /* mean squared error, or mean log-likelihood, at each iteration */

	Panel panel; /* scores every word; higher is nearer */
	Mixture mixture;
} Codebook;

/*
 * Sets up the panel of k-means centres. The nearest centre to x is the one with the largest
 * x.c - |c|^2 / 2, so that all distances are one matrix product.
 */
void prepare_centres(Codebook *codebook);

/* Writes the nearest of those words to each row. */
void nearest_centres(const Codebook *codebook, const Matrix *rows, int *nearest);

/* When training stops: after this many passes, or at a smaller relative gain than the tolerance. */
typedef struct StoppingRule
{
	int iterations;
	double tolerance;
} StoppingRule;
