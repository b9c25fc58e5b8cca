#include "learn/classifier.h"

#include "encoder/builtin.h"
#include "learn/linear/linear_svm.h"
#include "learn/methods.h"
#include "linalg/stored.h"

#define CLASSIFIER_VERSION 2

/* Training chooses those that have no default here, and only for the input that they apply to. */
static const Option stored_options[] = {
	{"seed", OPTION_INTEGER, "0", INT32_MIN, INT32_MAX},
	{"method", OPTION_TEXT, "svm"},
	{"training_views", OPTION_INTEGER, NULL, 1, 10000},
	{"scan_parts", OPTION_INTEGER, NULL, 0, 10000},
	{"confirm", OPTION_FLAG},
	{"scaling", OPTION_TEXT, .choices = SCALING_NAMES},
	{0},
};

/* A name in a table, which would mean nothing in another database. */
static const Option encoder_choice[] = {{"encoder", OPTION_TEXT}, {0}};

void
list_classifier_options(OptionList *list)
{
	option_list_add(list, stored_options, NULL, NULL);
	option_list_add(list, encoder_choice, NULL, NULL);
	option_list_add_methods(list, &classifier_table);
	option_list_add(list, mesh_head_options, &classifier_table, &linear_svm_method);
}

void
classifier_resolve(Classifier *classifier, const Settings *given)
{
	Settings *resolved = &classifier->settings;

	settings_resolve(resolved, given, stored_options);
	classifier->method = method_named(&classifier_table, setting_text(resolved, "method"));
	settings_resolve(resolved, given, classifier->method->options);
	settings_resolve(resolved, given, mesh_head_options);
}

bool
classifier_has_metric_size(const Classifier *classifier)
{
	return classifier->encoder && !classifier->encoder->recipe.photo &&
		   setting_flag(&classifier->encoder->recipe.settings, "metric_size");
}

Writer
classifier_begin(const Classifier *classifier)
{
	Writer writer = model_begin(CLASSIFIER_VERSION);
	const BuiltinEncoder *builtin = builtin_with_id(classifier->vectors.encoder);
	Classifier ordered = {0};

	/* In the tables' order, so that it is the same whether training or the user chose one. */
	classifier_resolve(&ordered, &classifier->settings);
	write_settings(&writer, &ordered.settings);
	write_labels(&writer, &classifier->labels);
	write_array(&writer, classifier->examples, classifier->labels.count, sizeof(uint32_t));
	write_u64(&writer, classifier->vectors.encoder);
	write_u32(&writer, classifier->vectors.dim);
	write_u32(&writer, classifier->vectors.subject);
	write_bytes(&writer, builtin ? (Bytes){0} : classifier->encoder_bytes);
	write_string(&writer, builtin ? builtin->name : "");
	write_scaling(&writer, &classifier->scaling);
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

static Bytes
builtin_in_classifier(const char *name)
{
	const BuiltinEncoder *builtin = builtin_named(name);

	if (!builtin)
		fail_hint(UNSUPPORTED, "Upgrade pgshape.",
				  "the classifier uses a built-in encoder that this version lacks");
	return builtin_bytes(builtin);
}

static void
read_encoder(Reader *reader, Classifier *classifier)
{
	ShapeVec *vectors = &classifier->vectors;

	vectors->encoder = read_u64(reader);
	vectors->dim = read_int(reader, 1, MAX_DIMENSIONS);
	vectors->subject = read_int(reader, SUBJECT_VIEW, SUBJECT_MESH);
	classifier->encoder_bytes = read_bytes(reader);

	const char *builtin = reader->version > 1 ? read_string(reader) : "";

	if (*builtin)
		classifier->encoder_bytes = builtin_in_classifier(builtin);
	if (classifier->encoder_bytes.size == 0)
		return;
	classifier->encoder = encoder_decode(classifier->encoder_bytes);
	if (classifier->encoder->id != vectors->encoder || classifier->encoder->dim != vectors->dim)
		reader_reject(reader, "its encoder does not make its vectors");
}

const Classifier *
classifier_decode(Bytes bytes)
{
	Reader reader = model_open(bytes, "shape_classifier", CLASSIFIER_VERSION);
	Classifier *classifier = mem_zero(1, sizeof(Classifier));
	Settings stored;

	read_settings(&reader, &stored);
	classifier_resolve(classifier, &stored);
	read_classes(&reader, classifier);
	read_encoder(&reader, classifier);
	if (reader.version > 1)
		classifier->scaling = read_scaling(&reader, classifier->vectors.dim);
	classifier->model = classifier->method->decode(&reader, &classifier->settings,
												   classifier->vectors.dim, classifier->classes);
	classifier->familiarity =
		familiarity_decode(&reader, classifier->vectors.dim, classifier->classes);

	int parts = read_int(&reader, 0, HAS_MESH_HEAD | HAS_GALLERY | HAS_SIZES);

	if (parts & HAS_MESH_HEAD)
		classifier->mesh_head = mesh_head_decode(&reader, &classifier->settings,
												 classifier->vectors.dim, classifier->classes);
	if (parts & HAS_GALLERY)
	{
		classifier->gallery = read_gallery(&reader, classifier->labels.count);
		classifier->gallery.unstated_is_metres = classifier_has_metric_size(classifier);
	}
	if (parts & HAS_SIZES)
	{
		const float *sizes = read_floats(&reader, 2);

		classifier->sizes = (SizeRange){sizes[0], sizes[1]};
	}
	reader_close(&reader);
	return classifier;
}
