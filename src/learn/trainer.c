#include "learn/trainer.h"

#include "encoder/encoder_train.h"
#include "learn/mesh_head.h"

static void
adopt_encoder(Classifier *classifier, const Encoder *encoder, Bytes bytes)
{
	classifier->encoder = encoder;
	classifier->encoder_bytes = bytes;
	classifier->vectors.encoder = encoder->id;
	classifier->vectors.dim = encoder->dim;
}

/* Returns the encoder that is still to be trained, if there is one. */
static Encoder *
choose_encoder(Training *training, Bytes trained)
{
	const LabelledRows *rows = training->rows;
	Classifier *classifier = &training->classifier;
	bool from_vectors = rows->corpus->kind == INPUT_VECTOR;

	if (trained.size == 0 && !from_vectors)
	{
		Settings options;

		options_for_encoder(training->given, &options);

		Encoder *design = encoder_design(rows->corpus, &options);

		adopt_encoder(classifier, design, trained);
		return design;
	}
	if (trained.size > 0)
		adopt_encoder(classifier, encoder_decode(trained), trained);
	if (from_vectors && (classifier->vectors.encoder != rows->vectors.encoder ||
						 classifier->vectors.dim != rows->vectors.dim))
		fail_hint(MISMATCH,
				  "Leave the option out: the vectors' own encoder is found by its digest.",
				  "the vectors are not from the encoder that option \"encoder\" names");
	require_encoder_options_met(rows, training->given, classifier->encoder);
	return NULL;
}

/* Vectors are examples as they stand. Other rows get room for those that embedding will make. */
static void
start_examples(Training *training)
{
	const Corpus *corpus = training->rows->corpus;
	const Classifier *classifier = &training->classifier;
	Embedding *embedding = &training->embedding;
	int dim = classifier->vectors.dim;

	embedding->corpus = corpus;
	embedding->encoder = classifier->encoder;
	embedding->encoder_bytes = classifier->encoder_bytes;
	for (Head head = VIEW_HEAD; head <= (embedding->plan.mesh_head ? MESH_HEAD : VIEW_HEAD); head++)
	{
		Examples *examples = &embedding->examples[head];

		*examples = (Examples){
			corpus->kind == INPUT_VECTOR ? corpus->values
										 : spill_create(training->shares.values[head]),
			head == MESH_HEAD ? mesh_example_length(dim, embedding->plan.geometry_head) : dim,
			classifier->vectors.encoder != 0, head == VIEW_HEAD && embedding->plan.bytes};
		examples->items =
			mem_grow(NULL, &examples->capacity, training->need.examples[head], sizeof(Example));
	}
	if (corpus->kind != INPUT_VECTOR)
		return;
	spill_shrink(corpus->values, training->shares.values[VIEW_HEAD]);
	for (size_t row = 0; row < corpus->count; row++)
		examples_add(&embedding->examples[VIEW_HEAD], corpus, row, corpus->rows[row].offset);
}

/* Which rows those are is known only once they are sorted, and they add to the model's size. */
static void
keep_rows(Training *training)
{
	training->kept = choose_kept_rows(training->rows, &training->classifier);
	training->need.model += training->kept.count * LIKENESS_BYTES;
	training->need.total += training->kept.count * LIKENESS_BYTES;
}

Training *
training_prepare(LabelledRows *rows, const Settings *given, Bytes encoder)
{
	Training *training = mem_zero(1, sizeof(Training));
	Classifier *classifier = &training->classifier;

	training->rows = rows;
	training->given = given;
	classifier->labels = label_set_labels(&rows->labels);
	classifier->vectors = rows->vectors;
	if (classifier->labels.count < 2)
		fail_hint(BAD_DATA, "A classifier needs examples of at least two labels.",
				  "cannot train on only one class, \"%.100s\"", classifier->labels.names[0]);
	classifier_resolve(classifier, given);

	Encoder *design = choose_encoder(training, encoder);

	training->embedding.plan = plan_examples(rows, given, classifier);
	training->need = memory_need(rows, classifier, &training->embedding.plan);
	labelled_rows_sort(rows);
	keep_rows(training);
	require_memory(rows, &training->need, design ? encoder_least_memory(design, rows->count) : 0);
	if (design)
	{
		encoder = encoder_train(design, rows->corpus, rows->memory);
		adopt_encoder(classifier, encoder_decode(encoder), encoder);
	}
	training->shares = share_memory(rows, &training->need);
	start_examples(training);
	return training;
}

/* The examples of one head, in their final order, and how many each label has. */
typedef struct HeadSet
{
	TrainingSet set;
	uint32_t *counts;
	Spill *values; /* NULL if they are the corpus's own */
} HeadSet;

static HeadSet
finish_examples(Training *training, Head head)
{
	Examples *examples = &training->embedding.examples[head];
	int labels = training->classifier.labels.count;
	uint32_t *counts = mem_alloc(labels, sizeof(uint32_t));

	return (HeadSet){examples_finish(examples, labels, counts, training->embedding.plan.seed),
					 counts,
					 examples->values == training->rows->corpus->values ? NULL : examples->values};
}

static void
head_set_free(const HeadSet *head)
{
	training_set_free(&head->set);
	if (head->values)
		spill_free(head->values);
}

/* The heads must agree on the classes, but a label's views may be blank for only one of them. */
static void
drop_mesh_head_unless_alike(Classifier *classifier, const HeadSet *views, const HeadSet *meshes)
{
	for (int i = 0; i < classifier->labels.count; i++)
		if ((views->counts[i] > 0) != (meshes->counts[i] > 0))
		{
			notice("option \"mesh_head\" is false, since some label has only blank views");
			settings_put(&classifier->settings, "mesh_head", "false");
			return;
		}
}

/* Returns the spill of scaled or reordered rows, if it made one. */
static Spill *
prepare_rows(Training *training, TrainingSet *set)
{
	Classifier *classifier = &training->classifier;

	if (classifier->vectors.encoder == 0)
		classifier->scaling = scaling_learn(set, training->rows->lengths, classifier->method,
											training->given, &classifier->settings);
	return training_set_rewrite(set, training->embedding.examples[VIEW_HEAD].values,
								&classifier->scaling, training->shares.values[VIEW_HEAD]);
}

Bytes
training_fit(Training *training)
{
	Classifier *classifier = &training->classifier;
	const Settings *settings = &classifier->settings;
	HeadSet views = finish_examples(training, VIEW_HEAD), meshes = {0};

	if (views.set.classes < 2)
		fail_hint(BAD_DATA, "Use dense keypoints, or lower the detector's threshold.",
				  "fewer than two labels have a vector that is not all zeros");
	classifier->examples = views.counts;
	if (mesh_head_wanted(settings))
	{
		meshes = finish_examples(training, MESH_HEAD);
		drop_mesh_head_unless_alike(classifier, &views, &meshes);
	}

	Spill *rewritten = prepare_rows(training, &views.set);
	Writer writer = classifier_begin(classifier);

	/* Room for all of it at once, since growing would need a second copy. */
	writer.data = mem_grow(writer.data, &writer.capacity, writer.size + training->need.model, 1);

	Calibration calibration =
		classifier->method->train(&views.set, settings, training->shares.work, &writer);

	familiarity_train(&views.set, &calibration, &writer);
	head_set_free(&views);
	if (rewritten)
		spill_free(rewritten);

	write_u32(&writer,
			  (mesh_head_wanted(settings) ? HAS_MESH_HEAD : 0) | kept_parts(&training->kept));
	if (mesh_head_wanted(settings))
		mesh_head_train(&meshes.set, settings, training->shares.work, &writer);
	head_set_free(&meshes);
	write_kept_parts(&writer, training->rows->corpus, &training->kept);
	return model_seal(&writer);
}
