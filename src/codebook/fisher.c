#include "codebook/encoding.h"

#include "codebook/gmm.h"
#include "linalg/vector.h"

static const Option options[] = {
	WORD_OPTIONS("128"),
	{"covariance_bound", OPTION_NUMBER, "0.0001", 1e-6, 1},
	{0},
};

static Codebook
train(const Sample *sample, const Settings *settings, Rng *rng)
{
	return gmm_train(sample, codebook_words(sample, settings),
					 setting_number(settings, "covariance_bound"), codebook_stopping_rule(settings),
					 rng);
}

static size_t
length(size_t words, size_t dim)
{
	return 2 * words * dim;
}

static void
encode_word(const Codebook *codebook, const Moments *moments, size_t word, float *restrict first,
			float *restrict second)
{
	const Mixture *mixture = &codebook->mixture;
	const float *means = mixture->means + word * mixture->padded;
	const float *sharpness = mixture->sharpness + word * mixture->padded;
	const float *sums = moments->sums + word * 2 * mixture->padded;
	const float *squares = sums + mixture->padded;
	float mass = moments->mass[word], weight = 1 / sqrtf(codebook->priors[word]);

	for (int d = 0; d < codebook->dim; d++)
	{
		float offset = sums[d] - mass * means[d];
		float spread = squares[d] - means[d] * (sums[d] + offset);

		first[d] = offset * sharpness[d] * weight;
		second[d] = (spread * sharpness[d] * sharpness[d] - mass) * weight * (float) M_SQRT1_2;
	}
}

static void
encode(const Codebook *codebook, const Matrix *descriptors, float *out)
{
	size_t words = codebook->words, dim = codebook->dim;
	ScratchMark mark = scratch_mark();
	Moments moments = gmm_moments(codebook);

	Kernel(gmm_accumulate)(codebook, descriptors, &moments);
	for (size_t k = 0; k < words; k++)
		encode_word(codebook, &moments, k, out + k * dim, out + (words + k) * dim);
	Kernel(signed_sqrt)(out, length(words, dim));
	Kernel(normalise)(out, length(words, dim));
	scratch_release(mark);
}

const Encoding fisher_encoding = {"fisher", options, true, train, length, encode};
