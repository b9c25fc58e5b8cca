#include "codebook/encoding.h"

#include "codebook/gmm.h"
#include "linalg/vector.h"

/* The codebook is one Gaussian. */
static Codebook
train(const Sample *sample, const Settings *settings, Rng *rng)
{
	static const float prior = 1;
	float *means = mem_alloc(sample->cols, sizeof(float));
	float *variances = mem_alloc(sample->cols, sizeof(float));

	sample_moments(sample, means, variances);
	for (int d = 0; d < sample->cols; d++)
		if (variances[d] <= 1e-10F * means[d] * means[d] + 1e-30F)
			variances[d] = 1; /* a constant says nothing, so it must not be magnified */
	return (Codebook){1, sample->cols, means, variances, &prior};
}

static size_t
length(size_t words, size_t dim)
{
	return dim;
}

static void
encode(const Codebook *codebook, const Matrix *descriptors, float *out)
{
	memset(out, 0, codebook->dim * sizeof(float));
	for (size_t r = 0; r < descriptors->rows; r++)
		Kernel(add_difference)(out, matrix_row(descriptors, r), codebook->means, codebook->dim);
	for (int d = 0; d < codebook->dim; d++)
		out[d] /= (float) descriptors->rows * sqrtf(codebook->variances[d] * (float) codebook->dim);
}

const Encoding mean_encoding = {"mean", NULL, true, train, length, encode};
