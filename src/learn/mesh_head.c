#include "learn/mesh_head.h"

#include "learn/linear/linear_svm.h"

#define FEWEST_MESHES_PER_LABEL 20
#define MOST_LABELS 64

/* These vectors differ little from each other, which takes a high C. */
static void
head_settings(Settings *settings)
{
	Settings given = {0};

	settings_suggest(&given, "multiclass=ova c=100 epsilon=0.05");
	settings_resolve(settings, &given, linear_svm_method.options);
}

static bool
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
mesh_head_train(Embedding embedding, Embedder *embed, int labels, const uint32_t *examples,
				const Settings *settings, size_t memory, Writer *model)
{
	if (!mesh_head_helps(embedding.corpus, labels, settings))
	{
		write_u32(model, false);
		return;
	}

	Examples meshes = {spill_create(memory / 2), 2 * encoder_dim(embedding.encoder), true};
	uint32_t counts[MOST_LABELS];
	Settings own = *settings;

	embedding.treatment.views = WHOLE_MESH;
	embedding.examples = &meshes;
	embedding.phase = "embedding whole meshes";
	embed(&embedding, 0, embedding.corpus->count);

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
	linear_svm_method.score(head, extremes_finish(extremes), probabilities);
}
