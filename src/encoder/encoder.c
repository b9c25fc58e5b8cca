#include "encoder/encoder.h"

#define FORMAT_VERSION 1

size_t
encoder_most_bytes(const Encoder *encoder)
{
	size_t bytes = MODEL_HEADER_BYTES + sizeof(Settings) +
				   whitening_bytes(encoder->length, setting_int(&encoder->recipe.settings, "dims"));

	for (int c = 0; c < encoder->recipe.channels; c++)
		bytes += channel_most_bytes(&(Channel){&encoder->recipe, c});
	return bytes;
}

Bytes
encoder_encode(const Encoder *encoder)
{
	Writer writer = model_begin(FORMAT_VERSION);

	writer.data = mem_grow(writer.data, &writer.capacity, encoder_most_bytes(encoder), 1);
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
	size_t length = encoder->recipe.global_length;

	for (int c = 0; c < encoder->recipe.channels; c++)
		length += channel_length(&(Channel){&encoder->recipe, c});
	if (length > MAX_DIMENSIONS)
		fail_hint(PAST_LIMIT, "Lower \"words\" or \"pca\".",
				  "the recipe's vectors would have %zu dimensions, past the limit of %d", length,
				  MAX_DIMENSIONS);

	int dims = setting_int(&encoder->recipe.settings, "dims");

	encoder->length = (int) length;
	encoder->dim = dims > 0 ? dims : encoder->length;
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
