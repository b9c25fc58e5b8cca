/* From inputs to vectors. */
#include "encode/encoder_parts.h"

#include "base/vector.h"
#include "encode/viewing.h"

bool
encoder_view_vector(const Encoder *encoder, View *view, float *out)
{
	int channels = encoder->recipe.channels;
	bool found = false;
	size_t at = 0;

	for (int c = 0; c < channels; c++)
	{
		found |= channel_encode(&encoder->channels[c], view, out + at);
		at += channel_length(&encoder->channels[c]);
	}
	if (channels > 1)
		KERNEL(scale)(out, 1 / sqrtf((float) channels), at);
	return found;
}

typedef struct Pool
{
	const Encoder *encoder;
	float *sum;
	int views;
} Pool;

static void
pool_view(View *view, void *arg)
{
	Pool *pool = arg;
	float *vector =
		pool->views > 0 ? scratch_alloc(pool->encoder->length, sizeof(float)) : pool->sum;

	if (encoder_view_vector(pool->encoder, view, vector) && pool->views++ > 0)
		KERNEL(add_scaled)(pool->sum, 1, vector, pool->encoder->length);
}

bool
encoder_long_vector(const Encoder *encoder, Input input, float *out)
{
	Pool pool = {encoder, out};

	each_view(&encoder->recipe, input, pool_view, &pool);
	if (input.kind == INPUT_MESH)
		KERNEL(normalise)(out, encoder->length);
	return pool.views > 0;
}

/* In scratch memory. Where nothing was found, the vector stays zero. */
static ShapeVec
finish(const Encoder *encoder, const float *vector, bool found, Subject subject)
{
	int dim = encoder_dim(encoder);
	uint16_t *halves = scratch_alloc(dim, sizeof(uint16_t));

	if (encoder->whitening.dims > 0)
	{
		float *whitened = scratch_zero(dim, sizeof(float));

		if (found)
			whiten(&encoder->whitening, vector, whitened);
		vector = whitened;
	}
	if (!KERNEL(floats_finite)(vector, dim))
		fail(BAD_DATA, "the encoder's numbers are too large or too small to compute with");
	KERNEL(floats_to_halves)(vector, dim, halves);
	return (ShapeVec){encoder->id, subject, dim, true, halves};
}

ShapeVec
encoder_embed(const Encoder *encoder, Input input)
{
	float *vector = scratch_alloc(encoder->length, sizeof(float));
	bool found = encoder_long_vector(encoder, input, vector);

	return finish(encoder, vector, found, input.kind == INPUT_MESH ? SUBJECT_MESH : SUBJECT_VIEW);
}

typedef struct Relay
{
	const Encoder *encoder;
	VectorSink *sink;
	void *arg;
} Relay;

static void
relay_view(View *view, void *arg)
{
	const Relay *relay = arg;
	float *vector = scratch_alloc(relay->encoder->length, sizeof(float));
	bool found = encoder_view_vector(relay->encoder, view, vector);
	ShapeVec vec = finish(relay->encoder, vector, found, SUBJECT_VIEW);

	relay->sink(&vec, relay->arg);
}

void
encoder_each_view(const Encoder *encoder, Input input, VectorSink *sink, void *arg)
{
	each_view(&encoder->recipe, input, relay_view, &(Relay){encoder, sink, arg});
}

void
encoder_each_example(const Encoder *encoder, Input input, int views, uint64_t seed,
					 VectorSink *sink, void *arg)
{
	each_training_view(&encoder->recipe, input, views, seed, relay_view,
					   &(Relay){encoder, sink, arg});
}
