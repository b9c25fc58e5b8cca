#include "learn/trainer.h"

#include "learn/mesh_head.h"

#define MEGABYTE ((size_t) 1 << 20)

/* By default a large catalog gets fewer views of each mesh, so that the total stays near this. */
#define USUAL_VIEWS 100
#define FEWEST_VIEWS 12
#define VIEWS_IN_ALL 40000

/* Of a method's memory, what goes beyond this does more good as rows kept in memory. */
#define AMPLE_FOR_METHOD (48 * MEGABYTE)

struct Trainer
{
	Settings given;
	size_t memory;
	Corpus *corpus; /* of vectors, only their numbers; blank ones are left out */
	LabelSet labels;
	ShapeVec vectors; /* what all have in common, once there is one */
};

/* One run of training. */
typedef struct Job
{
	Trainer *trainer;
	Classifier classifier;
	Embedder *embed;
	Examples examples;
	Embedding embedding;
	size_t model_bytes; /* as estimated, without the encoder */
} Job;

Trainer *
trainer_create(InputKind kind, const Settings *options, size_t memory)
{
	Trainer *trainer = mem_zero(1, sizeof(Trainer));
	Settings checked = {0};

	classifier_resolve(&checked, options);
	trainer->given = *options;
	trainer->memory = memory;
	trainer->corpus = corpus_create(kind, kind == INPUT_VECTOR ? memory : memory / 4);
	trainer->labels.most = MAX_CLASSES;
	return trainer;
}

void
trainer_free(Trainer *trainer)
{
	corpus_free(trainer->corpus);
}

uint64_t
trainer_encoder_id(const Trainer *trainer)
{
	return trainer->vectors.encoder;
}

/* Returns what is left of the memory when so much is taken. */
static size_t
memory_left(const Trainer *trainer, size_t rows, size_t taken)
{
	if (taken > trainer->memory)
		fail_hint(OUT_OF_MEMORY,
				  "Raise maintenance_work_mem, or train on fewer views or on shorter vectors "
				  "(option \"dims\").",
				  "training on %zu examples of %d labels needs at least %zu MB, and "
				  "maintenance_work_mem is %zu MB",
				  rows, trainer->labels.count, ROUND_UP(taken, MEGABYTE) / MEGABYTE,
				  trainer->memory / MEGABYTE);
	return trainer->memory - taken;
}

static size_t
index_bytes(const Trainer *trainer)
{
	return trainer->corpus->capacity * sizeof(CorpusRow) + 2 * trainer->labels.text_bytes;
}

void
trainer_add(Trainer *trainer, Bytes value, const char *label, const char *shape_id)
{
	Corpus *corpus = trainer->corpus;
	int number = label_set_add(&trainer->labels, label);

	if (corpus->kind == INPUT_VECTOR)
	{
		ShapeVec vec = shapevec_open(value);

		if (trainer->vectors.dim == 0)
			trainer->vectors = (ShapeVec){vec.encoder, vec.subject, vec.dim};
		shapevec_check_alike(&trainer->vectors, &vec, "train on");
		if (shapevec_is_blank(&vec))
			return;
		value = example_numbers(&vec);
	}

	/* A full index doubles, and for a moment both copies are there. */
	size_t index =
		index_bytes(trainer) +
		(corpus->count == corpus->capacity ? 2 * corpus->capacity * sizeof(CorpusRow) : 0);

	spill_shrink(corpus->values, memory_left(trainer, corpus->count + 1, index));
	corpus_add(corpus, value, number, shape_id ? hash64(shape_id, strlen(shape_id), 0) | 1 : 0);
}

/* Numbers the labels by their place in byte order, which does not depend on that of the rows. */
static void
sort_rows(Trainer *trainer)
{
	int *places = mem_alloc(trainer->labels.count, sizeof(int));

	for (int i = 0; i < trainer->labels.count; i++)
	{
		places[trainer->labels.entries[i].number] = i;
		trainer->labels.entries[i].number = i;
	}
	for (size_t i = 0; i < trainer->corpus->count; i++)
		trainer->corpus->rows[i].label = places[trainer->corpus->rows[i].label];
	corpus_sort(trainer->corpus);
	mem_free(places);
}

static bool
is_for_encoder(const char *name)
{
	return encoder_option(name) && !method_option(name);
}

static Bytes
train_own_encoder(const Trainer *trainer)
{
	const Corpus *corpus = trainer->corpus;
	Settings options = {0};

	for (int i = 0; i < trainer->given.count; i++)
		if (is_for_encoder(trainer->given.items[i].name))
			settings_put(&options, trainer->given.items[i].name, trainer->given.items[i].text);
	return encoder_train(corpus, &options,
						 memory_left(trainer, corpus->count,
									 index_bytes(trainer) + spill_memory_used(corpus->values)));
}

/* An option for an encoder that is already made must say what is true of it. */
static void
require_options_met(const Settings *given, const Encoder *encoder)
{
	for (int i = 0; i < given->count; i++)
	{
		const Setting *asked = &given->items[i];

		if (classifier_option(asked->name) != encoder_option(asked->name))
			continue;

		const Setting *found =
			encoder ? settings_find(encoder_settings(encoder), asked->name) : NULL;

		if (!found || strcmp(found->text, asked->text) != 0)
			fail_hint(BAD_ARGUMENT, "Give it to train_encoder() instead.",
					  "option \"%s\" cannot change an encoder that is already trained",
					  asked->name);
	}
}

static void
set_encoder(Job *job, Bytes encoder)
{
	const Trainer *trainer = job->trainer;
	Classifier *classifier = &job->classifier;
	bool from_vectors = trainer->corpus->kind == INPUT_VECTOR;
	bool own = encoder.size == 0 && !from_vectors;

	classifier->encoder_bytes = own ? train_own_encoder(trainer) : encoder;
	classifier->vectors = trainer->vectors;
	if (classifier->encoder_bytes.size > 0)
	{
		classifier->encoder = encoder_decode(classifier->encoder_bytes);
		classifier->vectors.encoder = encoder_id(classifier->encoder);
		classifier->vectors.dim = encoder_dim(classifier->encoder);
	}
	if (from_vectors && (classifier->vectors.encoder != trainer->vectors.encoder ||
						 classifier->vectors.dim != trainer->vectors.dim))
		fail_hint(MISMATCH,
				  "Leave the option out: the vectors' own encoder is found by its digest.",
				  "the vectors are not from the encoder that option \"encoder\" names");
	if (!own)
		require_options_met(&trainer->given, classifier->encoder);
}

/* Refuses if so many examples cannot fit. Otherwise makes room, and returns the method's share. */
static size_t
share_memory(Job *job, size_t rows)
{
	const Trainer *trainer = job->trainer;
	const Classifier *classifier = &job->classifier;
	TrainingSet sizes = {rows, job->examples.dim, trainer->labels.count,
						 .half = job->examples.half};
	size_t model = 0;
	size_t least = classifier->method->least_memory
					   ? classifier->method->least_memory(&sizes, &classifier->settings, &model)
					   : 0;

	model += familiarity_bytes(&sizes) +
			 mesh_head_memory(trainer->corpus, sizes.classes, sizes.dim, &classifier->settings);
	least = MAX(least, familiarity_bytes(&sizes));
	if (model > MAX_VALUE_BYTES)
		fail_hint(PAST_LIMIT, "Use shorter vectors (option \"dims\"), or multiclass => 'ova'.",
				  "the classifier would take %zu MB, and the limit is %zu MB", model / MEGABYTE,
				  MAX_VALUE_BYTES / MEGABYTE);

	job->model_bytes = model;

	size_t fixed =
		index_bytes(trainer) + rows * EXAMPLE_BYTES + model + 2 * classifier->encoder_bytes.size;
	size_t spare = memory_left(trainer, rows, fixed + least);
	size_t extra = MIN(spare / 2, MAX(spare / 4, AMPLE_FOR_METHOD));
	size_t for_rows = spare - extra;

	if (job->examples.values != trainer->corpus->values)
	{
		spill_shrink(trainer->corpus->values, for_rows / 4);
		for_rows -= spill_memory_used(trainer->corpus->values);
	}
	spill_shrink(job->examples.values, for_rows);
	return least + extra + for_rows - MIN(for_rows, rows * training_row_bytes(&sizes));
}

static void
embed_rows(Job *job)
{
	const Corpus *corpus = job->trainer->corpus;
	const Setting *asked = settings_find(&job->trainer->given, "views");
	int views = asked ? (int) option_parse(classifier_option("views"), asked->text).number
					  : (int) CLAMP(VIEWS_IN_ALL / corpus->count, FEWEST_VIEWS, USUAL_VIEWS);
	const Classifier *classifier = &job->classifier;
	Treatment treatment = {corpus->kind, views, setting_int(&classifier->settings, "seed")};

	job->embedding = (Embedding){corpus,    classifier->encoder, classifier->encoder_bytes,
								 treatment, &job->examples,      "embedding"};
	job->examples.values = spill_create(job->trainer->memory);
	share_memory(job, corpus->count * (corpus->kind == INPUT_MESH ? views : 1));

	/* The first row shows how many examples the recipe makes of each. */
	job->embed(&job->embedding, 0, 1);
	share_memory(job, corpus->count * job->examples.count);
	job->embed(&job->embedding, 1, corpus->count);
}

static void
list_vectors(Job *job)
{
	const Corpus *corpus = job->trainer->corpus;

	job->examples.values = corpus->values;
	share_memory(job, corpus->count);
	job->examples.items = mem_grow(NULL, &job->examples.capacity, corpus->count, sizeof(Example));
	for (size_t row = 0; row < corpus->count; row++)
		examples_add(&job->examples, corpus, row, corpus->rows[row].offset);
}

static Bytes
train_models(Job *job)
{
	Classifier *classifier = &job->classifier;
	const Corpus *corpus = job->trainer->corpus;
	size_t memory = share_memory(job, job->examples.count);
	uint32_t *counts = mem_alloc(classifier->labels.count, sizeof(uint32_t));
	TrainingSet set = examples_finish(&job->examples, classifier->labels.count, counts,
									  setting_int(&classifier->settings, "seed"));

	if (set.classes < 2)
		fail_hint(BAD_DATA, "Use dense keypoints, or lower the detector's threshold.",
				  "fewer than two labels have a vector that is not all zeros");
	classifier->examples = counts;

	Spill *rearranged = training_set_rearrange(&set, job->examples.values);
	Writer writer = classifier_begin(classifier);

	/* Room for all of it at once, since growing would need a second copy. */
	writer.data = mem_grow(writer.data, &writer.capacity, writer.size + job->model_bytes, 1);
	set.confidences = (float[MOST_PROBES]){0};
	classifier->method->train(&set, &classifier->settings, memory, &writer);
	familiarity_train(&set, &writer);
	training_set_free(&set);
	if (rearranged)
		spill_free(rearranged);
	if (job->examples.values != corpus->values)
		spill_free(job->examples.values);
	mesh_head_train(job->embedding, job->embed, classifier->labels.count, counts,
					&classifier->settings, memory, &writer);
	return model_seal(&writer);
}

Bytes
trainer_finish(Trainer *trainer, Bytes encoder, Embedder *embed)
{
	Job job = {trainer,
			   {.labels = label_set_labels(&trainer->labels)},
			   embed,
			   .embedding = {trainer->corpus}};
	Classifier *classifier = &job.classifier;

	if (classifier->labels.count < 2)
		fail_hint(BAD_DATA, "A classifier needs examples of at least two labels.",
				  "cannot train on only one class, \"%.100s\"", classifier->labels.names[0]);
	classifier_resolve(&classifier->settings, &trainer->given);
	classifier->method = method_named(setting_text(&classifier->settings, "method"));
	sort_rows(trainer);
	set_encoder(&job, encoder);
	job.examples.dim = classifier->vectors.dim;
	job.examples.half = classifier->vectors.encoder != 0;
	if (trainer->corpus->kind == INPUT_VECTOR)
		list_vectors(&job);
	else
		embed_rows(&job);
	return train_models(&job);
}
