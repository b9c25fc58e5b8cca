#include "encoder/encoder_train.h"

#include "encoder/channel_train.h"
#include "encoder/embed.h"
#include "generate/generate.h"
#include "mesh/affine.h"

/* Up to this many scans show few poses. Point pairs carry over to others better than patches do. */
#define FEW_SCANS 2000
#define PAIRS_FOR_FEW_SCANS "0.9"

#define MOST_WHITENING_ROWS 4096

/* A smaller catalog is joined by generated shapes, which show how else shapes can differ. */
#define AMPLE_MESHES 2048

static int
whitened_dims(const Encoder *encoder)
{
	return setting_int(&encoder->recipe.settings, "dims");
}

static void
suggest_for_few_scans(const Corpus *corpus, Settings *options)
{
	const Setting *preset = settings_find(options, "preset");

	if (2 * corpus->scans <= corpus->count || corpus->count > FEW_SCANS ||
		settings_find(options, "pairs") || (preset && strcmp(preset->text, "default") != 0))
		return;
	settings_put(options, "pairs", PAIRS_FOR_FEW_SCANS);
	notice("option \"pairs\" is %s, which suits up to %d scans from a sensor", PAIRS_FOR_FEW_SCANS,
		   FEW_SCANS);
}

/* As many as there are meshes, and enough to give each dimension one and a half rows. */
static size_t
usual_generated_shapes(const Corpus *corpus, size_t dims)
{
	if (corpus->kind != INPUT_MESH || corpus->count >= AMPLE_MESHES)
		return 0;
	return CLAMP(2 * corpus->count, dims * 3 / 2 + 1, AMPLE_MESHES) - corpus->count;
}

Encoder *
encoder_design(const Corpus *corpus, const Settings *options)
{
	Encoder *encoder = mem_zero(1, sizeof(Encoder));
	Settings chosen = *options;

	suggest_for_few_scans(corpus, &chosen);
	recipe_choose(&encoder->recipe, &chosen, corpus->kind);
	encoder_measure(encoder);
	if (encoder->dim > encoder->length)
		fail(BAD_ARGUMENT, "option \"dims\" is more than the %d of the recipe's own vectors",
			 encoder->length);
	if (whitened_dims(encoder) > 0 && !encoder->recipe.photo &&
		!settings_find(options, "generated_shapes"))
	{
		settings_put_number(&chosen, "generated_shapes",
							(double) usual_generated_shapes(corpus, encoder->dim));
		recipe_choose(&encoder->recipe, &chosen, corpus->kind);
	}
	return encoder;
}

static size_t
generated_shapes(const Encoder *encoder)
{
	return encoder->recipe.photo ? 0 : setting_int(&encoder->recipe.settings, "generated_shapes");
}

static size_t
least_for_whitening(const Encoder *encoder, size_t rows)
{
	return whitening_memory(MIN(rows, MOST_WHITENING_ROWS) + generated_shapes(encoder),
							encoder->length, encoder->dim);
}

size_t
encoder_least_memory(const Encoder *design, size_t rows)
{
	size_t least = whitened_dims(design) > 0 ? least_for_whitening(design, rows) : 0;

	for (int c = 0; c < design->recipe.channels; c++)
		least = MAX(least, channel_least_memory(&design->recipe, c));

	/* What was learned, and its stored form. */
	return MAX(least, 2 * encoder_most_bytes(design));
}

void
require_training_memory(size_t needed, size_t memory, const char *work, const char *or_else)
{
	size_t megabytes = ROUND_UP(needed, (size_t) 1 << 20) >> 20;

	if (needed > memory)
		fail_hint(OUT_OF_MEMORY,
				  text_printf("SET maintenance_work_mem = '%zuMB', or %s.", megabytes, or_else),
				  "%s needs at least %zu MB, and maintenance_work_mem is %zu MB", work, megabytes,
				  memory >> 20);
}

/* A turn that takes y, which is up in a generated shape, to an axis such as "-z". */
static Affine
turn_y_to(const char *axis)
{
	double sign = axis[0] == '-' ? -1 : 1;
	int up = axis[strlen(axis) - 1] - 'x';
	Affine turn = {0};

	turn.m[(up + 2) % 3][0] = sign;
	turn.m[up][1] = sign;
	turn.m[(up + 1) % 3][2] = 1;
	return turn;
}

/* A mesh value from mem_alloc(), which stands as the recipe expects meshes to. */
static Bytes
generated_shape(const Settings *settings, uint64_t seed)
{
	Mesh mesh = generate_mesh(seed, NULL), standing = mesh;

	if (setting_flag(settings, "upright") && !setting_is(settings, "up", "y"))
	{
		Affine turn = turn_y_to(setting_text(settings, "up"));

		standing = mesh_transform(&mesh, &turn);
	}

	Bytes bytes = mesh_encode(&standing);

	mem_free(mesh.vertices);
	mem_free(mesh.triangles);
	return bytes;
}

/* The vectors before whitening: of the corpus's first rows, and then of generated shapes. */
static void
sample_vectors(const Encoder *encoder, const Corpus *corpus, Rng *rng, Sample *vectors)
{
	size_t own = MIN(corpus->count, MOST_WHITENING_ROWS), rows = own + generated_shapes(encoder);

	debug_note("whitening learns from %zu rows and %zu generated shapes", own, rows - own);
	for (size_t row = 0; row < rows; row++)
	{
		ScratchMark mark = scratch_mark();
		uint64_t seed = rng_next(rng);
		float *vector = scratch_alloc(encoder->length, sizeof(float));
		Input input = row < own
						  ? corpus_input(corpus, row)
						  : (Input){INPUT_MESH, generated_shape(&encoder->recipe.settings, seed)};

		report_progress("whitening", row, rows);
		if (encoder_unwhitened(encoder, input, vector))
			sample_add(vectors, vector, 1);
		if (row >= own)
			mem_free(input.bytes.data);
		scratch_release(mark);
	}
}

static Whitening
learn_whitening(const Encoder *encoder, const Corpus *corpus, size_t memory)
{
	const Settings *settings = &encoder->recipe.settings;
	size_t spare = memory - least_for_whitening(encoder, corpus->count);
	Rng rng = {(uint64_t) (int64_t) setting_number(settings, "seed")};

	spill_shrink(corpus->values, spare / 2);

	Sample vectors = sample_create(encoder->length, spare - spill_memory_used(corpus->values));

	sample_vectors(encoder, corpus, &rng, &vectors);

	/* Their mean takes one, and the rest span one direction each. */
	if (vectors.rows <= (size_t) encoder->dim)
		fail_hint(BAD_DATA, "Train on more rows, lower \"dims\", or add \"generated_shapes\".",
				  "cannot learn %d dimensions from %zu usable rows", encoder->dim, vectors.rows);

	Whitening whitening = whitening_train(&vectors, encoder->dim,
										  (float) setting_number(settings, "whitening"), &rng);

	sample_free(&vectors);
	return whitening;
}

Bytes
encoder_train(Encoder *design, const Corpus *corpus, size_t memory)
{
	size_t index = corpus->capacity * sizeof(CorpusRow);
	size_t least = encoder_least_memory(design, corpus->count);

	require_training_memory(index + least, memory, "training this encoder",
							"lower \"dims\" or \"words\"");
	memory -= index;
	spill_shrink(corpus->values, MIN(memory / 2, memory - least));
	for (int c = 0; c < design->recipe.channels; c++)
		design->channels[c] =
			channel_train(&design->recipe, c, corpus, memory - spill_memory_used(corpus->values));
	if (whitened_dims(design) > 0)
		design->whitening = learn_whitening(design, corpus, memory);

	Bytes bytes = encoder_encode(design);

	mem_free(design->whitening.axes);
	return bytes;
}
