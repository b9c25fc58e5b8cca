#include "learn/classifier.h"

#include "base/vector.h"
#include "learn/pooling.h"

#define CLASSIFIER_VERSION 1

static const Option stored_options[] = {
	{"seed", OPTION_INTEGER, "0", INT32_MIN, INT32_MAX},
	{0},
};

/* These shape the training set, and leave their mark in the encoder and the counts of examples. */
static const Option training_options[] = {
	{"encoder", OPTION_TEXT},
	{"views", OPTION_INTEGER, NULL, 1, 10000},
	{0},
};

const Option *
classifier_option(const char *name)
{
	const Option *option = option_find(stored_options, name);

	option = option ? option : option_find(training_options, name);
	option = option ? option : method_option(name);
	return option ? option : encoder_option(name);
}

void
classifier_resolve(Settings *resolved, const Settings *given)
{
	settings_resolve(resolved, given, stored_options);
	settings_resolve(resolved, given, method_choice);
	settings_resolve(resolved, given, method_named(setting_text(resolved, "method"))->options);
}

Writer
classifier_begin(const Classifier *classifier)
{
	Writer writer = model_begin(CLASSIFIER_VERSION);

	write_settings(&writer, &classifier->settings);
	write_labels(&writer, &classifier->labels);
	write_array(&writer, classifier->examples, classifier->labels.count, sizeof(uint32_t));
	write_u64(&writer, classifier->vectors.encoder);
	write_u32(&writer, classifier->vectors.dim);
	write_u32(&writer, classifier->vectors.subject);
	write_bytes(&writer, classifier->encoder_bytes);
	return writer;
}

static void
read_classes(Reader *reader, Classifier *classifier)
{
	classifier->labels = read_labels(reader, MAX_CLASSES);
	classifier->examples = read_array(reader, classifier->labels.count, sizeof(uint32_t));
	for (int i = 0; i < classifier->labels.count; i++)
		classifier->classes += classifier->examples[i] > 0;
	if (classifier->classes < 2)
		reader_reject(reader, "it has fewer than two classes");
}

static void
read_encoder(Reader *reader, Classifier *classifier)
{
	ShapeVec *vectors = &classifier->vectors;

	vectors->encoder = read_u64(reader);
	vectors->dim = read_int(reader, 1, MAX_DIMENSIONS);
	vectors->subject = read_int(reader, SUBJECT_VIEW, SUBJECT_MESH);
	classifier->encoder_bytes = read_bytes(reader);
	if (classifier->encoder_bytes.size == 0)
		return;
	classifier->encoder = encoder_decode(classifier->encoder_bytes);
	if (encoder_id(classifier->encoder) != vectors->encoder ||
		encoder_dim(classifier->encoder) != vectors->dim)
		reader_reject(reader, "its encoder does not make its vectors");
}

const Classifier *
classifier_decode(Bytes bytes)
{
	Reader reader = model_open(bytes, "shape_classifier", CLASSIFIER_VERSION);
	Classifier *classifier = mem_zero(1, sizeof(Classifier));
	Settings stored;

	read_settings(&reader, &stored);
	classifier_resolve(&classifier->settings, &stored);
	read_classes(&reader, classifier);
	read_encoder(&reader, classifier);
	classifier->familiarity =
		familiarity_decode(&reader, classifier->vectors.dim, classifier->classes);
	classifier->method = method_named(setting_text(&classifier->settings, "method"));
	classifier->model = classifier->method->decode(&reader, &classifier->settings,
												   classifier->vectors.dim, classifier->classes);
	reader_close(&reader);
	return classifier;
}

bool
vector_is_blank(const ShapeVec *vec)
{
	for (int i = 0; i < vec->dim; i++)
		if (vec->half ? ((const uint16_t *) vec->values)[i] & 0x7fff
					  : ((const float *) vec->values)[i] != 0)
			return false;
	return true;
}

static void
require_same_vectors(const Classifier *classifier, const ShapeVec *vec)
{
	if (vec->encoder == classifier->vectors.encoder && vec->subject != classifier->vectors.subject)
	{
		if (vec->subject == SUBJECT_MESH)
			fail_hint(MISMATCH, "Pass the mesh itself, or the vectors of its views.",
					  "this classifier was trained on single views, and cannot take the vector "
					  "of a whole mesh");
		fail_hint(MISMATCH, "Train on the meshes themselves to recognise both.",
				  "this classifier was trained on the vectors of whole meshes, and cannot take a "
				  "single view");
	}
	shapevec_check_alike(&classifier->vectors, vec, "mix, in training and prediction,");
}

static Scores
vector_scores(const Classifier *classifier, const ShapeVec *vec, Detail detail)
{
	require_same_vectors(classifier, vec);
	if (vector_is_blank(vec))
		return scores_blank(&classifier->labels);

	ScratchMark mark = scratch_mark();
	float *x = scratch_alloc(vec->dim, sizeof(float));
	float *by_class = scratch_alloc(classifier->classes, sizeof(float));
	float *by_label = mem_alloc(classifier->labels.count, sizeof(float));
	int best = 0;

	shapevec_floats(vec, x);
	classifier->method->score(classifier->model, x, by_class);
	for (int class = 0; class < classifier->classes; class ++)
	{
		if (!(by_class[class] >= 0 && by_class[class] < INFINITY))
			fail(BAD_DATA, "the classifier overflowed on this vector");
		if (by_class[class] > by_class[best])
			best = class;
	}
	for (int label = 0, class = 0; label < classifier->labels.count; label++)
		by_label[label] = classifier->examples[label] > 0 ? by_class[class ++] : 0;

	float familiarity = detail == WITH_FAMILIARITY ? familiarity_of(&classifier->familiarity, x,
																	best, MIN(by_class[best], 1))
												   : 0;

	scratch_release(mark);
	return scores_from_weights(&classifier->labels, by_label, familiarity);
}

typedef struct ViewPool
{
	const Classifier *classifier;
	Detail detail;
	Pool pool;
} ViewPool;

static void
pool_view(const ShapeVec *vec, void *arg)
{
	ViewPool *views = arg;
	Scores scores = vector_scores(views->classifier, vec, views->detail);

	pool_add(&views->pool, &scores, POOL_AVERAGE);
	mem_free(scores.probabilities);
}

static Scores
mesh_scores(const Classifier *classifier, Input mesh, Detail detail)
{
	ViewPool views = {classifier, detail,
					  pool_open(pool_create(&classifier->labels, POOL_AVERAGE))};

	encoder_each_view(classifier->encoder, mesh, pool_view, &views);
	return pool_scores(&views.pool);
}

Scores
classifier_scores(const Classifier *classifier, Input input, Detail detail)
{
	if (input.kind != INPUT_VECTOR && !classifier->encoder)
		fail_hint(MISMATCH,
				  "Pass embed(input, encoder), or put the encoder in shape_encoders and train "
				  "again.",
				  "this classifier has no encoder, and takes only vectors");
	if (input.kind == INPUT_MESH && classifier->vectors.subject == SUBJECT_VIEW)
		return mesh_scores(classifier, input, detail);

	ScratchMark mark = scratch_mark();
	ShapeVec vec = input.kind == INPUT_VECTOR ? shapevec_open(input.bytes)
											  : encoder_embed(classifier->encoder, input);
	Scores scores = vector_scores(classifier, &vec, detail);

	scratch_release(mark);
	return scores;
}
