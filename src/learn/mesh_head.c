#include "learn/mesh_head.h"

#include "base/vector.h"
#include "learn/examples.h"
#include "learn/linear_svm.h"

#define FEWEST_MESHES_PER_LABEL 20
#define MOST_LABELS 64

Extremes
extremes_create(int dim)
{
	return (Extremes){dim, 0, scratch_alloc(2 * (size_t) dim, sizeof(float))};
}

void
extremes_add(const ShapeVec *vec, void *arg)
{
	if (shapevec_is_blank(vec))
		return;

	Extremes *extremes = arg;
	float *restrict largest = extremes->values, *restrict smallest = largest + vec->dim;
	ScratchMark mark = scratch_mark();
	float *restrict x = scratch_alloc(vec->dim, sizeof(float));
	bool first = extremes->views++ == 0;

	shapevec_floats(vec, x);
	for (int i = 0, dim = vec->dim; i < dim; i++)
	{
		largest[i] = first ? x[i] : MAX(largest[i], x[i]);
		smallest[i] = first ? x[i] : MIN(smallest[i], x[i]);
	}
	scratch_release(mark);
}

/* These vectors differ little from each other, which takes a high C. */
static void
head_settings(Settings *settings)
{
	Settings given = {0};

	settings_suggest(&given, "multiclass=ova c=100 epsilon=0.05");
	settings_resolve(settings, &given, linear_svm_method.options);
}

bool
mesh_head_helps(const Corpus *corpus, int labels, const Settings *settings)
{
	return corpus->kind == INPUT_MESH && setting_is(settings, "method", linear_svm_method.name) &&
		   labels <= MOST_LABELS && corpus->count >= (size_t) FEWEST_MESHES_PER_LABEL * labels;
}

size_t
mesh_head_memory(const Corpus *corpus, int labels, int dim, const Settings *settings)
{
	if (!mesh_head_helps(corpus, labels, settings))
		return 0;

	TrainingSet sizes = {corpus->count, 2 * dim, labels, .half = true};
	Settings own = *settings;
	size_t model;

	head_settings(&own);

	size_t least = linear_svm_method.least_memory(&sizes, &own, &model);

	return least + model + corpus->count * EXAMPLE_BYTES;
}

static void
add_mesh(Examples *examples, const Corpus *corpus, size_t row, const Encoder *encoder)
{
	ScratchMark mark = scratch_mark();
	Extremes extremes = extremes_create(encoder_dim(encoder));
	uint16_t *halves = scratch_alloc(examples->dim, sizeof(uint16_t));
	Example example = example_of(&corpus->rows[row]);

	encoder_each_view(encoder, corpus_input(corpus, row), extremes_add, &extremes);
	if (extremes.views > 0)
	{
		Kernel(normalise)(extremes.values, examples->dim);
		Kernel(floats_to_halves)(extremes.values, examples->dim, halves);
		example.offset = spill_append(examples->values, halves, examples->dim * sizeof(uint16_t));
		examples_add(examples, example);
	}
	scratch_release(mark);
}

/* A label may have blank views in training and not here, or the reverse. */
static bool
same_classes(const uint32_t *a, const uint32_t *b, int labels)
{
	for (int i = 0; i < labels; i++)
		if ((a[i] > 0) != (b[i] > 0))
			return false;
	return true;
}

void
mesh_head_train(const Corpus *corpus, const Encoder *encoder, int labels, const uint32_t *examples,
				const Settings *settings, size_t memory, Writer *model)
{
	if (!mesh_head_helps(corpus, labels, settings))
	{
		write_u32(model, false);
		return;
	}

	Examples meshes = {spill_create(memory / 2), 2 * encoder_dim(encoder), true};
	uint32_t counts[MOST_LABELS];
	Settings own = *settings;

	for (size_t row = 0; row < corpus->count; row++)
	{
		report_progress("embedding whole meshes", row, corpus->count);
		add_mesh(&meshes, corpus, row, encoder);
	}

	TrainingSet set = examples_finish(&meshes, labels, counts, setting_int(settings, "seed"));
	bool usable = same_classes(counts, examples, labels);

	head_settings(&own);
	write_u32(model, usable);
	if (usable)
		linear_svm_method.train(&set, &own, memory / 2, model);
	training_set_free(&set);
	spill_free(meshes.values);
}

const void *
mesh_head_decode(Reader *reader, int dim, int classes)
{
	if (!read_int(reader, false, true))
		return NULL;

	Settings settings = {0};

	head_settings(&settings);
	return linear_svm_method.decode(reader, &settings, 2 * dim, classes);
}

void
mesh_head_score(const void *head, Extremes *extremes, float *probabilities)
{
	Kernel(normalise)(extremes->values, 2 * (size_t) extremes->dim);
	linear_svm_method.score(head, extremes->values, probabilities);
}
