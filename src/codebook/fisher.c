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
encode(const Codebook *codebook, const Matrix *descriptors, float *out)
{
	size_t words = codebook->words, dim = codebook->dim;
	ScratchMark mark = scratch_mark();
	Moments moments = gmm_moments(codebook);

	Kernel(gmm_accumulate)(codebook, descriptors, &moments);
	Kernel(gmm_root_gradients)(codebook, &moments, out);
	Kernel(normalise)(out, length(words, dim));
	scratch_release(mark);
}

const Encoding fisher_encoding = {"fisher", options, true, train, length, encode};
