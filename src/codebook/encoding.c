/* What the encodings that have words share. */
#include "codebook/encoding.h"

#include "codebook/kmeans.h"

StoppingRule
codebook_stopping_rule(const Settings *settings)
{
	return (StoppingRule){setting_int(settings, "codebook_iterations"),
						  setting_number(settings, "codebook_tolerance")};
}

int
codebook_words(const Sample *sample, const Settings *settings)
{
	int words = setting_int(settings, "words");

	if (sample->rows < (size_t) words)
		fail_hint(BAD_DATA, "Train on more rows, raise \"samples\", or lower \"words\".",
				  "cannot learn %d words from %zu descriptors", words, sample->rows);
	return words;
}

Codebook
train_centres(const Sample *sample, const Settings *settings, Rng *rng)
{
	return kmeans_train(sample, codebook_words(sample, settings), codebook_stopping_rule(settings),
						rng);
}
