/* Training an encoder: each channel, then the whitening of their joined vectors. */
#include "encode/encoder_parts.h"

#include "encode/channel_train.h"
#include "encode/pca.h"

static Whitening
learn_whitening(const Encoder *encoder, const Corpus *corpus, size_t memory)
{
	int dims = setting_int(&encoder->recipe.settings, "dims");
	Sample vectors = sample_create(encoder->length, memory);
	Rng rng = {1};

	for (size_t row = 0; row < MIN(corpus->count, 4096); row++)
	{
		ScratchMark mark = scratch_mark();
		float *vector = scratch_alloc(encoder->length, sizeof(float));

		report_progress("whitening", row, corpus->count);
		if (encoder_long_vector(encoder, corpus_input(corpus, row), vector))
			sample_add(&vectors, vector, 1);
		scratch_release(mark);
	}

	Whitening whitening = whitening_train(&vectors, dims, &rng);

	sample_free(&vectors);
	return whitening;
}

Bytes
encoder_train(const Corpus *corpus, const Settings *options, size_t memory)
{
	Encoder *encoder = mem_zero(1, sizeof(Encoder));
	Recipe *recipe = &encoder->recipe;

	recipe_choose(recipe, options, corpus->kind);
	for (int c = 0; c < recipe->channels; c++)
		encoder->channels[c] = channel_train(recipe, c, corpus, memory);
	encoder_measure(encoder);
	if (setting_int(&recipe->settings, "dims") > encoder->length)
		fail(BAD_ARGUMENT, "option \"dims\" is more than the %d of the recipe's own vectors",
			 encoder->length);
	if (setting_int(&recipe->settings, "dims") > 0)
		encoder->whitening = learn_whitening(encoder, corpus, memory);
	return encoder_encode(encoder);
}
