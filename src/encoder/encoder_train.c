#include "encoder/encoder_train.h"

#include "base/sort_keys.h"
#include "codebook/discriminant.h"
#include "encoder/channel_train.h"
#include "encoder/embed.h"
#include "encoder/view_train.h"
#include "generate/generate.h"
#include "linalg/blas.h"
#include "mesh/affine.h"

/* Up to this many scans show few poses. Point pairs carry over to others better than patches do. */
#define FEW_SCANS 2000
#define PAIRS_FOR_FEW_SCANS "0.9"

#define MOST_WHITENING_ROWS 4096
#define MOST_LABELLED_ROWS 32768

/* With labels, unless "dims" is given: one for every few rows, within these bounds. */
#define ROWS_PER_DIM 4
#define LEAST_LABELLED_DIMS 2
#define USUAL_LABELLED_DIMS 256

/* Generated shapes join labelled rows in classes of so many relatives. */
#define RELATIVES 4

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

static void
suggest_for_classes(const Corpus *corpus, Settings *options)
{
	size_t dims = CLAMP(corpus->count / ROWS_PER_DIM, LEAST_LABELLED_DIMS, USUAL_LABELLED_DIMS);

	if (!settings_find(options, "dims"))
		settings_put_number(options, "dims", (double) dims);
	if (setting_is(options, "dims", "0"))
		fail(BAD_ARGUMENT, "option \"dims\" must not be 0, since that is what labels train");
	settings_suggest(options, "whitening=1");
}

static void
require_meshes_for(const Corpus *corpus, const Settings *options, const char *name)
{
	if (corpus->kind != INPUT_MESH && settings_find(options, name))
		reject_idle_option(name, "It is for training on meshes.");
}

/* Pairs of views are taken from any side, at any roll, and have no size. */
static void
require_free_views(const Encoder *encoder)
{
	const Settings *settings = &encoder->recipe.settings;

	if (setting_flag(settings, "upright") || setting_flag(settings, "metric_size"))
		fail(BAD_ARGUMENT, "option \"view_pairs\" cannot go with \"upright\" or \"metric_size\"");
	if (encoder->length < VIEW_DIMS)
		fail(BAD_ARGUMENT, "option \"view_pairs\" needs a recipe of at least %d numbers",
			 VIEW_DIMS);
}

Encoder *
encoder_design(const Corpus *corpus, const Settings *options)
{
	Encoder *encoder = mem_zero(1, sizeof(Encoder));
	Settings chosen = *options;

	suggest_for_few_scans(corpus, &chosen);
	if (corpus->classes)
		suggest_for_classes(corpus, &chosen);
	recipe_choose(&encoder->recipe, &chosen, corpus->kind);
	require_meshes_for(corpus, options, "inside");
	require_meshes_for(corpus, options, "view_pairs");
	encoder_measure(encoder);
	encoder->labelled = corpus->classes;
	if (settings_find(options, "view_pairs"))
		require_free_views(encoder);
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
rows_learned_from(const Encoder *encoder, size_t rows)
{
	return MIN(rows, encoder->labelled ? MOST_LABELLED_ROWS : MOST_WHITENING_ROWS);
}

static size_t
least_for_whitening(const Encoder *encoder, size_t rows)
{
	rows = rows_learned_from(encoder, rows) + generated_shapes(encoder);
	return encoder->labelled ? discriminant_memory(rows, encoder->full_length, encoder->dim)
							 : whitening_memory(rows, encoder->full_length, encoder->dim);
}

size_t
encoder_least_memory(const Encoder *design, size_t rows)
{
	size_t least = whitened_dims(design) > 0 ? least_for_whitening(design, rows) : 0;

	if (recipe_value(&design->recipe, "view_pairs") > 0)
		least = MAX(least, view_map_memory(design) + encoder_most_bytes(design));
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

void
require_shared_label(const Corpus *corpus)
{
	size_t count = MIN(corpus->count, MOST_LABELLED_ROWS);
	uint64_t *labels = mem_alloc(count, sizeof(uint64_t));
	bool shared = false;

	for (size_t row = 0; row < count; row++)
		labels[row] = corpus->rows[row].label;
	sort_keys(labels, count);
	for (size_t i = 1; i < count; i++)
		shared |= labels[i] != NO_CLASS && labels[i] == labels[i - 1];
	mem_free(labels);
	if (!shared)
		fail_hint(BAD_DATA, "Give alike shapes the same label, or leave the labels out.",
				  "cannot learn from labels of which no two are the same");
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
generated_shape(const Settings *settings, uint64_t seed, uint64_t relative)
{
	Mesh mesh = generate_relative(seed, NULL, relative), standing = mesh;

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

/*
 * The vectors before whitening: of the corpus's first rows, and then of generated shapes. Returns
 * the class of each.
 */
static uint64_t *
sample_vectors(const Encoder *encoder, const Corpus *corpus, Rng *rng, Sample *vectors)
{
	size_t own = rows_learned_from(encoder, corpus->count), rows = own + generated_shapes(encoder);
	uint64_t *classes = mem_alloc(rows, sizeof(uint64_t)), seed = 0;

	debug_note("whitening learns from %zu rows and %zu generated shapes", own, rows - own);
	for (size_t row = 0; row < rows; row++)
	{
		ScratchMark mark = scratch_mark();
		size_t relative = encoder->labelled && row >= own ? (row - own) % RELATIVES : 0;
		float *vector = scratch_alloc(encoder->full_length, sizeof(float));

		if (relative == 0)
			seed = rng_next(rng);

		Input input =
			row < own
				? corpus_input(corpus, row)
				: (Input){INPUT_MESH, generated_shape(&encoder->recipe.settings, seed, relative)};

		report_progress("whitening", row, rows);
		classes[vectors->rows] = row < own ? corpus->rows[row].label : seed;
		if (encoder_unwhitened(encoder, input, vector))
			sample_add(vectors, vector, 1);
		if (row >= own)
			mem_free(input.bytes.data);
		scratch_release(mark);
	}
	return classes;
}

static const float *
mean_inside(const Encoder *encoder, const Sample *vectors)
{
	float *moments = mem_alloc(2 * (size_t) vectors->cols, sizeof(float));

	sample_moments(vectors, moments, moments + vectors->cols);
	return moments + encoder->length;
}

/* What the corpus's values leave of the memory that a step does not need, after they shrink. */
static size_t
room_for_sample(const Corpus *corpus, size_t spare)
{
	spill_shrink(corpus->values, spare / 2);
	return spare - spill_memory_used(corpus->values);
}

/* A smaller class's mean is mostly its own rows' noise. */
#define FEWEST_FOR_PROTOTYPE 16

typedef struct Shortened
{
	const Sample *vectors;
	const ByteMap *map;
} Shortened;

static void
get_shortened(const void *source, size_t row, float *out)
{
	const Shortened *rows = source;
	Matrix full = scratch_matrix(1, rows->vectors->cols);

	sample_row(rows->vectors, row, full.data);
	byte_map_apply(rows->map, &full, &out);
}

static void
learn_shortening(Encoder *encoder, const Corpus *corpus, size_t memory)
{
	const Settings *settings = &encoder->recipe.settings;
	Rng rng = {(uint64_t) (int64_t) setting_number(settings, "seed")};
	float power = (float) setting_number(settings, "whitening");
	Sample vectors = sample_create(
		encoder->full_length,
		room_for_sample(corpus, memory - least_for_whitening(encoder, corpus->count)));
	uint64_t *classes = sample_vectors(encoder, corpus, &rng, &vectors);

	/* Their mean takes one, and the rest span one direction each. */
	if (vectors.rows <= (size_t) encoder->dim)
		fail_hint(BAD_DATA, "Train on more rows, lower \"dims\", or add \"generated_shapes\".",
				  "cannot learn %d dimensions from %zu usable rows", encoder->dim, vectors.rows);
	if (encoder->full_length > encoder->length)
		encoder->usual_inside = mean_inside(encoder, &vectors);
	if (encoder->labelled)
	{
		encoder->discriminant = discriminant_train(&vectors, classes, encoder->dim, power, &rng);
		encoder->prototypes =
			prototypes_train(&(ClassedRows){vectors.rows, encoder->dim, classes, get_shortened,
											&(Shortened){&vectors, &encoder->discriminant}},
							 FEWEST_FOR_PROTOTYPE, (uint64_t[MOST_PROTOTYPES]){0});
	}
	else
		encoder->whitening = whitening_train(&vectors, encoder->dim, power, &rng);
	sample_free(&vectors);
	mem_free(classes);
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
		learn_shortening(design, corpus, memory);
	if (recipe_value(&design->recipe, "view_pairs") > 0)
		design->view_map = view_map_train(design, corpus, room_for_sample(corpus, memory - least));

	Bytes bytes = encoder_encode(design);

	mem_free(design->whitening.axes);
	byte_map_free(&design->discriminant);
	mem_free(design->prototypes.data);
	byte_map_free(&design->view_map);
	return bytes;
}
