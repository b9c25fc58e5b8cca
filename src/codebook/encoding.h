/* Ways to sum up a view's descriptors in one vector. encodings.c lists them. */
#pragma once

#include "base/method_table.h"
#include "codebook/codebook.h"

typedef struct Encoding
{
	const char *name;
	const Option *options;
	bool mixture; /* its codebook has variances and priors */

	Codebook (*train)(const Sample *sample, const Settings *settings, Rng *rng);
	size_t (*length)(size_t words, size_t dim);

	/* There is at least one descriptor. */
	void (*encode)(const Codebook *codebook, const Matrix *descriptors, float *out);
} Encoding;

/*
 * Bag of words (Csurka et al. 2004): how many descriptors are nearest to each word, square-rooted
 * so that the commonest words do not swamp the rest, and scaled to unit length.
 */
extern const Encoding bow_encoding;

/*
 * VLAD (Jegou et al. 2010): for each word c, the sum of x - c over the descriptors nearest to it,
 * signed-square-rooted and scaled to unit length; then the whole is scaled to unit length.
 */
extern const Encoding vlad_encoding;

/*
 * The improved Fisher vector (Perronnin et al. 2010). With q a word's posterior, p its prior and
 * z = (x - mean) / sigma: the sums of q z / sqrt(p) for all words, then those of
 * q (z^2 - 1) / sqrt(2p); signed-square-rooted and scaled to unit length.
 */
extern const Encoding fisher_encoding;

/*
 * The mean descriptor, for global features and single points. Each number is standardised on the
 * training set, and divided by sqrt(dim) so that the vector has about unit length.
 */
extern const Encoding mean_encoding;

extern const MethodTable encoding_table;

/* Options of every encoding that has words. */
#define WORD_OPTIONS(words)                                                                        \
	{"words", OPTION_INTEGER, words, 1, MAX_WORDS},                                                \
		{"codebook_iterations", OPTION_INTEGER, "25", 1, MAX_ITERATIONS},                          \
	{                                                                                              \
		"codebook_tolerance", OPTION_NUMBER, "0.002", 0, 1                                         \
	}

StoppingRule codebook_stopping_rule(const Settings *settings);

/* The "words" option, or an error if the sample is too small for it. */
int codebook_words(const Sample *sample, const Settings *settings);

Codebook train_centres(const Sample *sample, const Settings *settings, Rng *rng);
