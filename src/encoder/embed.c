#include "encoder/embed.h"

#include "linalg/vector.h"

static void
describe_globally(const Recipe *recipe, const View *view, float *out)
{
	for (const GlobalPart *part = recipe->globals; part < recipe->globals + recipe->global_count;
		 part++)
	{
		part->descriptor->describe(view, out);
		Kernel(scale)(out, sqrtf(part->share), part->descriptor->dim);
		out += part->descriptor->dim;
	}
}

/* The channels share equally what the global descriptors leave of the unit length. */
static bool
view_vector(const Encoder *encoder, View *view, float *out)
{
	int channels = encoder->recipe.channels;
	float weight = sqrtf((1 - encoder->recipe.global_share) / (float) channels);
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
		describe_globally(&encoder->recipe, view, out + at);
	return found;
}

/* Writes the sum of the views' vectors. Returns false if none found anything. */
static bool
sum_views(const Encoder *encoder, Input input, float *sum)
{
	bool found = false;

	for (Views views = views_begin(&encoder->recipe, input); views_next(&views);)
	{
		float *vector = found ? scratch_alloc(encoder->length, sizeof(float)) : sum;

		if (!view_vector(encoder, &views.view, vector))
			continue;
		if (found)
			Kernel(add_scaled)(sum, 1, vector, encoder->length);
		found = true;
	}
	return found;
}

/*
 * Before whitening, a square root damps the words that a shape shows from every side. The global
 * descriptors keep their share.
 */
static void
damp(const Encoder *encoder, float *vector)
{
	size_t globals = encoder->recipe.global_length, words = encoder->length - globals;
	float share = encoder->recipe.global_share;

	Kernel(signed_sqrt)(vector, words);
	Kernel(normalise)(vector, words);
	Kernel(scale)(vector, sqrtf(1 - share), words);
	Kernel(normalise)(vector + words, globals);
	Kernel(scale)(vector + words, sqrtf(share), globals);
}

bool
encoder_unwhitened(const Encoder *encoder, Input input, float *out)
{
	bool found = sum_views(encoder, input, out);

	damp(encoder, out);
	return found;
}

/* In scratch memory. Where nothing was found, the vector stays zero. */
static ShapeVec
finish(const Encoder *encoder, float *vector, bool found, Subject subject)
{
	int dim = encoder->dim;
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
	float *sum = scratch_alloc(encoder->length, sizeof(float));
	bool found = sum_views(encoder, input, sum);

	if (input.kind == INPUT_MESH)
		Kernel(normalise)(sum, encoder->length);
	return finish(encoder, sum, found, input.kind == INPUT_MESH ? SUBJECT_MESH : SUBJECT_VIEW);
}

ShapeVec
encoder_embed_view(const Encoder *encoder, View *view)
{
	float *vector = scratch_alloc(encoder->length, sizeof(float));
	bool found = view_vector(encoder, view, vector);

	return finish(encoder, vector, found, SUBJECT_VIEW);
}
