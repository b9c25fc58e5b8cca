#include "learn/classifier.h"

#include "learn/mesh_head.h"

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
	classifier->method = method_named(setting_text(&classifier->settings, "method"));
	classifier->model = classifier->method->decode(&reader, &classifier->settings,
												   classifier->vectors.dim, classifier->classes);
	classifier->familiarity =
		familiarity_decode(&reader, classifier->vectors.dim, classifier->classes);
	classifier->mesh_head = mesh_head_decode(&reader, classifier->vectors.dim, classifier->classes);
	reader_close(&reader);
	return classifier;
}
