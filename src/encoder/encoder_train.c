/* Training an encoder: each channel, then the whitening of their joined vectors. */
#include "encoder/encoder_parts.h"

#include "codebook/pca.h"
#include "encoder/channel_train.h"
#include "generate/generate.h"
#include "sensor/sensor.h"

#define FEW_SCANS 2000
#define MOST_WHITENING_ROWS 4096

/* A smaller catalog is joined by generated shapes, which show how else shapes can differ. */
#define AMPLE_MESHES 2048

/* What a backend may use beyond the memory that it was given. */
#define SPARE_MEMORY ((size_t) 192 << 20)

static void
check_whitening(const Encoder *encoder, int dims, size_t memory)
{
	size_t needed = pca_memory(encoder->length, dims);

	if (dims > encoder->length)
		fail(BAD_ARGUMENT, "option \"dims\" is more than the %d of the recipe's own vectors",
			 encoder->length);
	if (needed > memory + SPARE_MEMORY)
		fail_hint(PAST_LIMIT, "Raise maintenance_work_mem, or lower \"dims\" or \"words\".",
				  "whitening %d numbers to %d needs %zu MB, and %zu MB is allowed", encoder->length,
				  dims, needed >> 20, (memory + SPARE_MEMORY) >> 20);
}

static void
add_unwhitened(const Encoder *encoder, Input input, Sample *vectors)
{
	float *vector = scratch_alloc(encoder->length, sizeof(float));

	if (encoder_unwhitened(encoder, input, vector))
		sample_add(vectors, vector, 1);
}

static void
add_generated(const Encoder *encoder, uint64_t seed, Sample *vectors)
{
	Mesh mesh = generate_mesh(seed, NULL);
	Bytes bytes = mesh_encode(&mesh);

	add_unwhitened(encoder, (Input){INPUT_MESH, bytes}, vectors);
	mem_free(bytes.data);
	mem_free(mesh.vertices);
	mem_free(mesh.triangles);
}

static Whitening
learn_whitening(const Encoder *encoder, const Corpus *corpus, int dims, size_t memory)
{
	size_t needed = pca_memory(encoder->length, dims);
	size_t rows = MIN(corpus->count, MOST_WHITENING_ROWS);
	Sample vectors = sample_create(encoder->length, memory - MIN(needed, memory));
	Rng rng = {(uint64_t) (int64_t) setting_number(&encoder->recipe.settings, "seed")};

	if (corpus->kind == INPUT_MESH && rows < AMPLE_MESHES)
		rows = CLAMP(2 * rows, (size_t) dims * 3 / 2 + 1, AMPLE_MESHES);
	for (size_t row = 0; row < rows; row++)
	{
		ScratchMark mark = scratch_mark();
		uint64_t seed = rng_next(&rng);

		report_progress("whitening", row, rows);
		if (row < corpus->count)
			add_unwhitened(encoder, corpus_input(corpus, row), &vectors);
		else
			add_generated(encoder, seed, &vectors);
		scratch_release(mark);
	}
	/* Their mean takes one, and the rest span one direction each. */
	if (vectors.rows <= (size_t) dims)
		fail_hint(BAD_DATA, "Train on more rows, or lower \"dims\".",
				  "cannot learn %d dimensions from %zu usable rows", dims, vectors.rows);

	Whitening whitening = whitening_train(
		&vectors, dims, (float) setting_number(&encoder->recipe.settings, "whitening"), &rng);

	sample_free(&vectors);
	return whitening;
}

/* A few scans show few poses. Point pairs carry over to other poses better than patches do. */
static void
suggest_for_few_scans(const Corpus *corpus, Settings *options)
{
	const Setting *preset = settings_find(options, "preset");

	if (corpus->kind != INPUT_DEPTH || corpus->count > FEW_SCANS ||
		(preset && strcmp(preset->text, "default") != 0))
		return;

	ScratchMark mark = scratch_mark();
	DepthImage first = depth_decode(corpus_input(corpus, 0).bytes);

	if (depth_is_scan(&first))
		settings_suggest(options, "pairs=0.9");
	scratch_release(mark);
}

Bytes
encoder_train(const Corpus *corpus, const Settings *options, size_t memory)
{
	Encoder *encoder = mem_zero(1, sizeof(Encoder));
	Recipe *recipe = &encoder->recipe;
	Settings chosen = *options;

	suggest_for_few_scans(corpus, &chosen);
	recipe_choose(recipe, &chosen, corpus->kind);
	encoder_measure(encoder);

	int dims = setting_int(&recipe->settings, "dims");

	if (dims > 0)
		check_whitening(encoder, dims, memory);
	for (int c = 0; c < recipe->channels; c++)
		encoder->channels[c] = channel_train(recipe, c, corpus, memory);
	if (dims > 0)
		encoder->whitening = learn_whitening(encoder, corpus, dims, memory);
	return encoder_encode(encoder);
}
