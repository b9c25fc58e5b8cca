/* From inputs to vectors. */
#include "encoder/encoder_parts.h"

#include "encoder/cues.h"
#include "encoder/viewing.h"
#include "linalg/vector.h"

static bool
view_vector(const Encoder *encoder, View *view, float size, float *out)
{
	int channels = encoder->recipe.channels;
	float weight = sqrtf((1 - cues_share(&encoder->recipe)) / (float) channels);
	bool found = false;
	size_t at = 0;

	for (int c = 0; c < channels; c++)
	{
		found |= channel_encode(&encoder->channels[c], view, out + at);
		at += channel_length(&encoder->channels[c]);
	}
	if (weight != 1)
		Kernel(scale)(out, weight, at);
	memset(out + at, 0, (encoder->length - at) * sizeof(float));
	if (found)
		cues_encode(&encoder->recipe, view, size, out + at);
	return found;
}

typedef struct Pool
{
	const Encoder *encoder;
	float *sum;
	int views;
} Pool;

static void
pool_view(View *view, float size, void *arg)
{
	Pool *pool = arg;
	float *vector =
		pool->views > 0 ? scratch_alloc(pool->encoder->length, sizeof(float)) : pool->sum;

	if (view_vector(pool->encoder, view, size, vector) && pool->views++ > 0)
		Kernel(add_scaled)(pool->sum, 1, vector, pool->encoder->length);
}

/* Before whitening, a root damps what a shape shows from every side. The cues keep their share. */
static void
damp(const Encoder *encoder, float *vector)
{
	size_t cues = cues_length(&encoder->recipe), words = encoder->length - cues;
	float share = cues_share(&encoder->recipe);

	Kernel(signed_sqrt)(vector, words);
	Kernel(normalise)(vector, words);
	Kernel(scale)(vector, sqrtf(1 - share), words);
	Kernel(normalise)(vector + words, cues);
	Kernel(scale)(vector + words, sqrtf(share), cues);
}

bool
encoder_unwhitened(const Encoder *encoder, Input input, float *out)
{
	Pool pool = {encoder, out};

	each_view(&encoder->recipe, input, pool_view, &pool);
	damp(encoder, out);
	return pool.views > 0;
}

/* In scratch memory. Where nothing was found, the vector stays zero. */
static ShapeVec
finish(const Encoder *encoder, float *vector, bool found, Subject subject)
{
	int dim = encoder_dim(encoder);
	ShapeVec vec = {encoder->id, subject, dim, HALF_NUMBERS};

	if (encoder->whitening.dims > 0)
	{
		float *whitened = scratch_zero(dim, sizeof(float));

		damp(encoder, vector);
		if (found)
			whiten(&encoder->whitening, vector, whitened);
		vector = whitened;
		vec.kind = BYTE_NUMBERS; /* enough, now that all numbers have about one spread */
	}
	if (!Kernel(floats_finite)(vector, dim))
		fail(BAD_DATA, "the encoder's numbers are too large or too small to compute with");
	shapevec_set_floats(&vec, vector);
	return vec;
}

ShapeVec
encoder_embed(const Encoder *encoder, Input input)
{
	Pool pool = {encoder, scratch_alloc(encoder->length, sizeof(float))};

	each_view(&encoder->recipe, input, pool_view, &pool);
	if (input.kind == INPUT_MESH)
		Kernel(normalise)(pool.sum, encoder->length);
	return finish(encoder, pool.sum, pool.views > 0,
				  input.kind == INPUT_MESH ? SUBJECT_MESH : SUBJECT_VIEW);
}

typedef struct Relay
{
	const Encoder *encoder;
	VectorSink *sink;
	void *arg;
} Relay;

static void
relay_view(View *view, float size, void *arg)
{
	const Relay *relay = arg;
	float *vector = scratch_alloc(relay->encoder->length, sizeof(float));
	bool found = view_vector(relay->encoder, view, size, vector);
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
