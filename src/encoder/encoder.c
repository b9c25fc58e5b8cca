#include "encoder/encoder.h"

#include "encoder/builtin.h"
#include "feature/describe/inside.h"
#include "linalg/stored.h"

/* An encoder that needs nothing of version 2 is written in version 1, and so keeps its digest. */
#define FORMAT_VERSION 2

static int
inside_length(const Encoder *encoder)
{
	return recipe_value(&encoder->recipe, "inside") > 0 ? INSIDE_LENGTH : 0;
}

static int
view_dims(const Encoder *encoder)
{
	return recipe_value(&encoder->recipe, "view_pairs") > 0 ? VIEW_DIMS : 0;
}

size_t
encoder_most_bytes(const Encoder *encoder)
{
	size_t bytes =
		MODEL_HEADER_BYTES + sizeof(Settings) +
		whitening_bytes(encoder->full_length, setting_int(&encoder->recipe.settings, "dims")) +
		byte_map_bytes(encoder->length, view_dims(encoder)) +
		(inside_length(encoder) + (encoder->labelled ? MOST_PROTOTYPES * encoder->dim : 0)) *
			sizeof(float);

	for (int c = 0; c < encoder->recipe.channels; c++)
		bytes += channel_most_bytes(&(Channel){&encoder->recipe, c});
	return bytes;
}

static Bytes
encode_adapted(const Encoder *encoder)
{
	Writer writer = model_begin(FORMAT_VERSION);

	write_string(&writer, encoder->base);
	write_whitening(&writer, &encoder->adapter.map);
	write_prototypes(&writer, &encoder->adapter.prototypes);
	write_array(&writer, &encoder->adapter.pull, 2, sizeof(float));
	return model_seal(&writer);
}

Bytes
encoder_encode(const Encoder *encoder)
{
	if (encoder->base)
		return encode_adapted(encoder);

	bool labelled = encoder->labelled;
	bool plain = !labelled && inside_length(encoder) == 0 && view_dims(encoder) == 0;
	Writer writer = model_begin(plain ? 1 : FORMAT_VERSION);

	writer.data = mem_grow(writer.data, &writer.capacity, encoder_most_bytes(encoder), 1);
	if (!plain)
	{
		write_string(&writer, "");
		write_u32(&writer, labelled);
	}
	write_u32(&writer, encoder->recipe.photo);
	write_settings(&writer, &encoder->recipe.settings);
	for (int c = 0; c < encoder->recipe.channels; c++)
		write_channel(&writer, &encoder->channels[c]);
	if (labelled)
	{
		write_byte_map(&writer, &encoder->discriminant);
		write_prototypes(&writer, &encoder->prototypes);
	}
	else
		write_whitening(&writer, &encoder->whitening);
	write_array(&writer, encoder->usual_inside, inside_length(encoder), sizeof(float));
	write_byte_map(&writer, &encoder->view_map);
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
	encoder->full_length = encoder->length + inside_length(encoder);
	encoder->dim = dims > 0 ? dims : encoder->length;
}

static Encoder *
read_trained(Reader *reader)
{
	Encoder *encoder = mem_zero(1, sizeof(Encoder));
	bool labelled = encoder->labelled = reader->version > 1 && read_int(reader, 0, 1);
	bool photo = read_int(reader, 0, 1);
	Settings settings;

	read_settings(reader, &settings);
	recipe_resolve(&encoder->recipe, &settings, photo);
	encoder_measure(encoder);
	for (int c = 0; c < encoder->recipe.channels; c++)
		encoder->channels[c] = read_channel(reader, &encoder->recipe, c);

	int dims = setting_int(&encoder->recipe.settings, "dims");

	if (dims == 0 && (labelled || inside_length(encoder) > 0 || view_dims(encoder) > 0))
		reader_reject(reader, "its recipe lacks \"dims\"");
	if (labelled)
	{
		encoder->discriminant = read_byte_map(reader, dims, encoder->full_length);
		encoder->prototypes = read_prototypes(reader, dims);
	}
	else
		encoder->whitening = read_whitening(reader, dims, encoder->full_length);
	encoder->usual_inside = read_floats(reader, inside_length(encoder));
	encoder->view_map = read_byte_map(reader, view_dims(encoder), encoder->length);
	return encoder;
}

Encoder *
encoder_from_base(const char *name)
{
	const BuiltinEncoder *builtin = builtin_named(name);

	if (!builtin)
		fail_hint(UNSUPPORTED, "Upgrade pgshape.",
				  "the encoder builds on a built-in one that this version lacks");

	Encoder *encoder = (Encoder *) encoder_decode(builtin_bytes(builtin));

	encoder->base = builtin->name;
	return encoder;
}

static Adapter
read_adapter(Reader *reader, int dims)
{
	Adapter adapter = {read_whitening(reader, dims, dims)};

	adapter.prototypes = read_prototypes(reader, dims);
	memcpy(&adapter.pull, read_floats(reader, 2), sizeof(Pull));
	return adapter;
}

const Encoder *
encoder_decode(Bytes bytes)
{
	Reader reader = model_open(bytes, "shape_encoder", FORMAT_VERSION);
	const char *base = reader.version > 1 ? read_string(&reader) : "";
	Encoder *encoder = *base ? encoder_from_base(base) : read_trained(&reader);

	if (*base)
		encoder->adapter = read_adapter(&reader, encoder->dim);
	reader_close(&reader);
	encoder->id = model_digest(bytes).low;
	return encoder;
}
