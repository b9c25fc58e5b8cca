#include "learn/training_options.h"

#include "learn/linear/linear_svm.h"
#include "learn/mesh_head.h"

/*
 * The thesis trains on 100 views of each mesh. In a large catalog other meshes teach more than
 * further views do, so the default falls to keep the time, and the total, near that of 400 meshes.
 */
#define USUAL_VIEWS 100
#define FEWEST_VIEWS 12
#define VIEWS_IN_ALL 40000

/*
 * With more labels than this and long vectors, the linear SVM's time goes on reading its examples
 * again and again. They are then kept at a byte a number, and it stops at a wider gap. On held-out
 * generated shapes of 77 classes, that halves the time and costs about 0.2 points.
 */
#define MOST_LABELS_SOLVED_CLOSELY 64
#define LONG_VECTOR 4096
#define WIDE_EPSILON 0.1

/* PostgreSQL's default. The real setting must not count here, or it would change the model. */
#define USUAL_MEMORY ((size_t) 64 << 20)

void
list_training_options(OptionList *list)
{
	list_classifier_options(list);
	list_encoder_options(list);
}

void
check_training_options(Settings *given)
{
	OptionList list = {0};
	Settings choices = *given;

	list_training_options(&list);
	settings_suggest(&choices, "method=svm");
	options_check(&list, &choices, given);
}

void
options_for_encoder(const Settings *given, Settings *out)
{
	OptionList list = {0};

	list_encoder_options(&list);
	out->count = 0;
	for (int i = 0; i < given->count; i++)
		if (option_list_find(&list, given->items[i].name))
			out->items[out->count++] = given->items[i];
}

static bool
cuts_scans(const LabelledRows *rows, const Encoder *encoder)
{
	return rows->corpus->scans > 0 && encoder && !encoder->recipe.photo &&
		   setting_int(&encoder->recipe.settings, "variants") > 0;
}

/* "views" is the encoder's option. Alone, it also stands for "training_views" or "scan_parts". */
static bool
views_count_examples(const LabelledRows *rows, const Settings *given, const Encoder *encoder)
{
	return (rows->corpus->kind == INPUT_MESH || cuts_scans(rows, encoder)) &&
		   settings_find(given, "views") && !settings_find(given, "training_views") &&
		   !settings_find(given, "scan_parts");
}

void
require_encoder_options_met(const LabelledRows *rows, const Settings *given, const Encoder *encoder)
{
	Settings options;

	options_for_encoder(given, &options);
	for (const Setting *asked = options.items; asked < options.items + options.count; asked++)
	{
		const Setting *found =
			encoder ? settings_find(&encoder->recipe.settings, asked->name) : NULL;

		if ((found && strcmp(found->text, asked->text) == 0) || strcmp(asked->name, "seed") == 0 ||
			(strcmp(asked->name, "views") == 0 && views_count_examples(rows, given, encoder)))
			continue;
		fail_detail(BAD_ARGUMENT, found ? text_printf("The encoder has %s.", found->text) : "",
					"Give it to train_encoder() instead.",
					"option \"%s\" cannot change an encoder that is already trained", asked->name);
	}
}

static void
refuse_unless(bool applies, const Settings *settings, const char *name, const char *reason)
{
	if (!applies && settings_find(settings, name))
		reject_idle_option(name, reason);
}

/* A model that keeps its examples gets only as many as a server has room for by default. */
static int
usual_views(const LabelledRows *rows, const Classifier *classifier, ExamplePlan plan)
{
	int usual = (int) CLAMP(VIEWS_IN_ALL / rows->count, FEWEST_VIEWS, USUAL_VIEWS), views = usual;

	for (; classifier->method->keeps_examples && views > FEWEST_VIEWS; views--)
	{
		plan.counts = view_counts(views);
		if (memory_need(rows, classifier, &plan).total <= USUAL_MEMORY)
			break;
	}
	if (views < usual)
		notice("option \"%s\" is %d, since method \"%s\" keeps every example",
			   plan.kind == INPUT_MESH ? "training_views" : "scan_parts",
			   plan.kind == INPUT_MESH ? views : view_counts(views).parts_of_scan,
			   classifier->method->name);
	return views;
}

ExamplePlan
plan_examples(const LabelledRows *rows, const Settings *given, Classifier *classifier)
{
	Settings *settings = &classifier->settings;
	ExamplePlan plan = {rows->corpus->kind, .seed = setting_int(settings, "seed")};
	bool meshes = plan.kind == INPUT_MESH;
	bool parts = cuts_scans(rows, classifier->encoder);

	refuse_unless(meshes, settings, "training_views", "It is for training on meshes.");
	refuse_unless(meshes, settings, "mesh_head", "It is for training on meshes.");
	refuse_unless(
		parts, settings, "scan_parts",
		"It is for training on a sensor's images, with an encoder that has \"variants\".");
	refuse_unless(plan.kind == INPUT_VECTOR && rows->vectors.encoder == 0, settings, "scaling",
				  "It is for plain vectors, which no encoder made.");
	if (meshes && classifier->method == &linear_svm_method)
		mesh_head_suggest(settings, &classifier->encoder->recipe, rows->count, rows->labels.count);
	plan.mesh_head = mesh_head_wanted(settings);
	plan.geometry_head = geometry_head_wanted(settings);
	plan.bytes = classifier->method == &linear_svm_method && plan.kind != INPUT_VECTOR &&
				 rows->labels.count > MOST_LABELS_SOLVED_CLOSELY &&
				 classifier->vectors.dim >= LONG_VECTOR;
	if (plan.bytes && !settings_find(given, "epsilon") && setting_is(settings, "multiclass", "ova"))
		settings_put_number(settings, "epsilon", WIDE_EPSILON);
	refuse_unless(plan.mesh_head, settings, "mesh_head_c",
				  "It needs option \"mesh_head\" to be true.");
	refuse_unless(plan.mesh_head, settings, "geometry_head",
				  "It needs option \"mesh_head\" to be true.");
	if (!meshes && !parts)
		return plan;

	const char *name = meshes ? "training_views" : "scan_parts";

	if (settings_find(settings, name))
		plan.counts = (ViewCounts){setting_int(settings, name), setting_int(settings, name)};
	else if (views_count_examples(rows, given, classifier->encoder))
		plan.counts = view_counts(setting_int(given, "views"));
	else
		plan.counts = view_counts(usual_views(rows, classifier, plan));
	settings_put_number(settings, name, meshes ? plan.counts.of_mesh : plan.counts.parts_of_scan);
	return plan;
}
