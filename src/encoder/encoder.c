/* The shape_encoder value. */
#include "encoder/encoder_parts.h"

#include "encoder/cues.h"

#define FORMAT_VERSION 1

Bytes
encoder_encode(const Encoder *encoder)
{
	Writer writer = model_begin(FORMAT_VERSION);

	write_u32(&writer, encoder->recipe.photo);
	write_settings(&writer, &encoder->recipe.settings);
	for (int c = 0; c < encoder->recipe.channels; c++)
		write_channel(&writer, &encoder->channels[c]);
	write_whitening(&writer, &encoder->whitening);
	return model_seal(&writer);
}

void
encoder_measure(Encoder *encoder)
{
	size_t length = cues_length(&encoder->recipe);

	for (int c = 0; c < encoder->recipe.channels; c++)
		length += channel_length(&(Channel){&encoder->recipe, c});
	if (length > MAX_DIMENSIONS)
		fail_hint(PAST_LIMIT, "Lower \"words\" or \"pca\".",
				  "the recipe's vectors would have %zu dimensions, past the limit of %d", length,
				  MAX_DIMENSIONS);
	encoder->length = (int) length;
}

const Encoder *
encoder_decode(Bytes bytes)
{
	Reader reader = model_open(bytes, "shape_encoder", FORMAT_VERSION);
	Encoder *encoder = mem_zero(1, sizeof(Encoder));
	bool photo = read_int(&reader, 0, 1);
	Settings settings;

	read_settings(&reader, &settings);
	recipe_resolve(&encoder->recipe, &settings, photo);
	encoder_measure(encoder);
	for (int c = 0; c < encoder->recipe.channels; c++)
		encoder->channels[c] = read_channel(&reader, &encoder->recipe, c);
	encoder->whitening =
		read_whitening(&reader, setting_int(&encoder->recipe.settings, "dims"), encoder->length);
	reader_close(&reader);
	encoder->id = model_digest(bytes).low;
	return encoder;
}

uint64_t
encoder_id(const Encoder *encoder)
{
	return encoder->id;
}

int
encoder_dim(const Encoder *encoder)
{
	return encoder->whitening.dims > 0 ? encoder->whitening.dims : encoder->length;
}

const Settings *
encoder_settings(const Encoder *encoder)
{
	return &encoder->recipe.settings;
}
