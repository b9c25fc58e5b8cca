#include "encoder/embed.h"

#include "feature/describe/inside.h"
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

/* Views' vectors that wait to be shortened together, and where each result goes. */
typedef struct Waiting
{
	Matrix vectors;
	float *out[BYTE_MAP_BATCH];
} Waiting;

static void
shorten_waiting(const Encoder *encoder, Waiting *waiting)
{
	if (waiting->vectors.rows > 0)
		byte_map_apply(&encoder->view_map, &waiting->vectors, waiting->out);
	waiting->vectors.rows = 0;
}

static void
add_waiting(const Encoder *encoder, Waiting *waiting, const float *vector, float *out)
{
	float *copy = matrix_row(&waiting->vectors, waiting->vectors.rows);

	damp(encoder, memcpy(copy, vector, encoder->length * sizeof(float)));
	waiting->out[waiting->vectors.rows++] = out;
	if (waiting->vectors.rows == BYTE_MAP_BATCH)
		shorten_waiting(encoder, waiting);
}

/* The views keep their unit length, so the inside gets its share by being scaled against that. */
static void
probe_rendered_mesh(const Encoder *encoder, const Renderings *renderings, float *inside,
					float *grid)
{
	float share = (float) recipe_value(&encoder->recipe, "inside");

	if (share == 0 && !grid)
		return;

	ScratchMark mark = scratch_mark();
	Pose pose = setting_flag(&encoder->recipe.settings, "upright")
					? pose_from_surface(renderings->mesh)
					: renderings->pose;
	Probe probe = probe_mesh(renderings->mesh, &pose);

	if (share > 0)
	{
		describe_inside(&probe, inside);
		Kernel(scale)(inside, sqrtf(share / (1 - share)), INSIDE_LENGTH);
	}
	if (grid)
		describe_outer_grid(&probe, grid);
	scratch_release(mark);
}

static void
assume_usual_inside(const Encoder *encoder, float *vector)
{
	if (encoder->full_length > encoder->length)
		memcpy(vector + encoder->length, encoder->usual_inside, INSIDE_LENGTH * sizeof(float));
}

/*
 * Writes the sum of the views' vectors, and then the inside. Returns false if no view found
 * anything. Unless `set` is NULL, it starts as zeros and is filled in.
 */
static bool
sum_views(const Encoder *encoder, Input input, float *sum, ViewSetParts *set)
{
	bool found = false;
	size_t number = 0;
	Waiting waiting = {{0, (int) encoder->length}};

	if (set)
		waiting.vectors.data = scratch_alloc(BYTE_MAP_BATCH * encoder->length, sizeof(float));

	Views views = views_begin(&encoder->recipe, input);

	if (input.kind == INPUT_MESH)
		probe_rendered_mesh(encoder, &views.renderings, sum + encoder->length,
							set ? set->grid : NULL);
	else
		assume_usual_inside(encoder, sum);
	for (; views_next(&views); number++)
	{
		float *vector = found ? scratch_alloc(encoder->length, sizeof(float)) : sum;

		if (!view_vector(encoder, &views.view, vector))
			continue;
		if (set)
			add_waiting(encoder, &waiting, vector, matrix_row(&set->views, number));
		if (found)
			Kernel(add_scaled)(sum, 1, vector, encoder->length);
		found = true;
	}
	shorten_waiting(encoder, &waiting);
	return found;
}

bool
encoder_unwhitened(const Encoder *encoder, Input input, float *out)
{
	bool found = sum_views(encoder, input, out, NULL);

	damp(encoder, out);
	return found;
}

void
encoder_unwhitened_view(const Encoder *encoder, View *view, float *out)
{
	(void) view_vector(encoder, view, out);
	damp(encoder, out);
}

static void
require_finite(const float *numbers, size_t count)
{
	if (!Kernel(floats_finite)(numbers, count))
		fail(BAD_DATA, "the encoder's numbers are too large or too small to compute with");
}

void
adapter_apply(const Adapter *adapter, const float *vector, float *out)
{
	whiten(&adapter->map, vector, out);
	pull_to_prototypes(&adapter->prototypes, adapter->pull, out);
	require_finite(out, (size_t) adapter->map.dims);
}

/* Chosen on PSB's training split. */
static const Pull usual_pull = {.strength = 0.2F, .threshold = -INFINITY};

/* Writes encoder->dim numbers, and changes the vector. */
static void
shorten(const Encoder *encoder, float *vector, float *out)
{
	float *own = encoder->adapter.map.dims > 0 ? scratch_alloc(encoder->dim, sizeof(float)) : out;

	damp(encoder, vector);
	if (encoder->labelled)
	{
		byte_map_apply(&encoder->discriminant, &(Matrix){1, encoder->discriminant.length, vector},
					   &own);
		pull_to_prototypes(&encoder->prototypes, usual_pull, own);
	}
	else
		whiten(&encoder->whitening, vector, own);
	if (encoder->adapter.map.dims > 0)
		adapter_apply(&encoder->adapter, own, out);
}

/* In scratch memory. Where nothing was found, the vector stays zero. */
static ShapeVec
finish(const Encoder *encoder, Subject subject, float *vector, bool found)
{
	ShapeVec vec = {encoder->id, subject, encoder->dim, HALF_NUMBERS};

	if (encoder->whitening.dims > 0 || encoder->labelled)
	{
		float *shortened = scratch_zero(vec.dim, sizeof(float));

		if (found)
			shorten(encoder, vector, shortened);
		vector = shortened;
		vec.kind = BYTE_NUMBERS; /* enough, now that all numbers have about one spread */
	}
	require_finite(vector, vec.dim);
	shapevec_set_floats(&vec, vector);
	return vec;
}

static ShapeVec
embed(const Encoder *encoder, Input input, ViewSetParts *set)
{
	float *sum = scratch_alloc(encoder->full_length, sizeof(float));
	bool found = sum_views(encoder, input, sum, set);

	if (input.kind == INPUT_MESH)
		Kernel(normalise)(sum, encoder->length);
	return finish(encoder, input.kind == INPUT_MESH ? SUBJECT_MESH : SUBJECT_VIEW, sum, found);
}

ShapeVec
encoder_embed(const Encoder *encoder, Input input)
{
	return embed(encoder, input, NULL);
}

ShapeVec
encoder_embed_with_views(const Encoder *encoder, Input input, ShapeVec *views)
{
	if (encoder->view_map.dims == 0)
		fail_hint(MISMATCH, "Use 'v2', or train the encoder with option \"view_pairs\".",
				  "the encoder has not learned to compare single views");

	size_t count = input.kind == INPUT_MESH ? setting_int(&encoder->recipe.settings, "views") : 1;

	if (count > MOST_VIEWS_IN_SET)
		fail(PAST_LIMIT, "cannot keep more than %d views of a mesh", MOST_VIEWS_IN_SET);

	ViewSetParts set = {{count, VIEW_DIMS, scratch_zero(count * VIEW_DIMS, sizeof(float))}};
	ShapeVec vec = embed(encoder, input, &set);

	require_finite(set.views.data, count * VIEW_DIMS);
	*views = view_set_create(encoder->id, vec.subject, &set);
	return vec;
}

ShapeVec
encoder_embed_view(const Encoder *encoder, View *view)
{
	float *vector = scratch_alloc(encoder->full_length, sizeof(float));
	bool found = view_vector(encoder, view, vector);

	assume_usual_inside(encoder, vector);
	return finish(encoder, SUBJECT_VIEW, vector, found);
}
