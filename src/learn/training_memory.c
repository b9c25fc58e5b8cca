#include "learn/training_memory.h"

#include "encoder/builtin.h"
#include "encoder/encoder_train.h"
#include "learn/mesh_head.h"
#include "learn/method/metric.h"

/* Past this, memory saves more time by holding examples than by going to the solver. */
#define AMPLE_FOR_WORK ((size_t) 48 << 20)

/* Examples of so many times the spare memory are read from the file all the same. */
#define FAR_TOO_LARGE 16

/* The settings, and the few numbers that each part of a model adds. */
#define MODEL_OVERHEAD (sizeof(Settings) + 1024)

/* Steps run one after another, so their models add up and their work does not. */
static void
add_step(MemoryNeed *need, size_t work, size_t model)
{
	need->work = MAX(need->work, work);
	need->model += model;
}

static void
add_view_head(MemoryNeed *need, const TrainingSet *sizes, const Classifier *classifier)
{
	size_t model, metric;
	size_t work = classifier->method->least_memory(sizes, &classifier->settings, &model) +
				  metric_least_memory(sizes, &classifier->settings, &metric);

	if (classifier->vectors.encoder == 0 && !classifier->encoder)
		add_step(need, scaling_least_memory(sizes->dim), 2 * sizeof(float) * sizes->dim);
	add_step(need, work, model + metric);
	add_step(need, familiarity_bytes(sizes), familiarity_bytes(sizes));
	need->examples[VIEW_HEAD] = sizes->rows;
	need->value_bytes[VIEW_HEAD] = sizes->rows * training_row_bytes(sizes);
}

static void
add_mesh_head(MemoryNeed *need, const TrainingSet *sizes, const Classifier *classifier)
{
	size_t model, work = mesh_head_least_memory(sizes, &classifier->settings, &model);

	add_step(need, work, model);
	need->examples[MESH_HEAD] = sizes->rows;
	need->value_bytes[MESH_HEAD] = sizes->rows * training_row_bytes(sizes);
}

static size_t
view_examples(const LabelledRows *rows, const Encoder *encoder, const ExamplePlan *plan)
{
	/* Any depth image that was only counted may be a scan. */
	size_t unseen = plan->kind == INPUT_DEPTH ? rows->count - rows->corpus->count : 0;

	return plan->kind == INPUT_VECTOR
			   ? rows->count
			   : training_views_in_all(&encoder->recipe, plan->kind, plan->counts, rows->count,
									   rows->corpus->scans + unseen);
}

MemoryNeed
memory_need(const LabelledRows *rows, const Classifier *classifier, const ExamplePlan *plan)
{
	const Encoder *encoder = classifier->encoder;
	int dim = classifier->vectors.dim, labels = rows->labels.count;
	bool half = encoder || classifier->vectors.encoder != 0;
	MemoryNeed need = {.model =
						   MODEL_OVERHEAD + rows->labels.text_bytes + labels * sizeof(uint32_t)};

	add_view_head(&need,
				  &(TrainingSet){view_examples(rows, encoder, plan), dim, labels, .half = half,
								 .bytes = plan->bytes},
				  classifier);
	if (plan->mesh_head)
		add_mesh_head(&need,
					  &(TrainingSet){rows->count, mesh_example_length(dim, plan->geometry_head),
									 labels, .half = true},
					  classifier);
	need.total = labelled_rows_bytes(rows) + need.model + need.work +
				 (need.examples[VIEW_HEAD] + need.examples[MESH_HEAD]) * EXAMPLE_BYTES;

	/* The encoder, and its copy in the result. */
	if (encoder && !builtin_with_id(encoder->id))
		need.total += 2 * encoder_most_bytes(encoder);
	return need;
}

void
require_memory(const LabelledRows *rows, const MemoryNeed *need, size_t for_encoder)
{
	const char *fewer = "use fewer \"training_views\", or shorter vectors (option \"dims\")";

	if (need->model > MAX_VALUE_BYTES)
		fail_hint(PAST_LIMIT,
				  text_printf("Use the method \"svm\" with multiclass => 'ova', %s.", fewer),
				  "the classifier would take %zu MB, and the limit is %zu MB", need->model >> 20,
				  MAX_VALUE_BYTES >> 20);
	require_training_memory(MAX(need->total, labelled_rows_bytes(rows) + for_encoder), rows->memory,
							text_printf("training on %zu examples of %d labels",
										need->examples[VIEW_HEAD], rows->labels.count),
							fewer);
}

/*
 * Of what is spare, the solver gets half, or three quarters if the examples are far too large,
 * until it has ample, and then a quarter. The rest holds examples, and what they do not fill goes
 * to the solver after all. Meshes and images are read only once more, so they keep at most a
 * quarter of the examples' part.
 */
MemoryShares
share_memory(const LabelledRows *rows, const MemoryNeed *need)
{
	size_t spare = rows->memory - need->total;
	size_t most = need->value_bytes[VIEW_HEAD] / FAR_TOO_LARGE > spare ? spare / 4 * 3 : spare / 2;
	size_t extra = MIN(most, MAX(spare / 4, AMPLE_FOR_WORK)), for_values = spare - extra;

	if (rows->corpus->kind != INPUT_VECTOR)
	{
		spill_shrink(rows->corpus->values, for_values / 4);
		for_values -= spill_memory_used(rows->corpus->values);
	}

	size_t for_meshes = MIN(need->value_bytes[MESH_HEAD], for_values / 2);
	size_t for_views = for_values - for_meshes;

	/* Plain vectors may be there twice, as given and scaled. */
	size_t copies = rows->corpus->kind == INPUT_VECTOR && rows->vectors.encoder == 0 ? 2 : 1;
	size_t unfilled = for_views - MIN(for_views, copies * need->value_bytes[VIEW_HEAD]);

	debug_note("training needs %zu kB; examples may take %zu kB more, and have %zu kB of numbers",
			   need->total >> 10, for_values >> 10,
			   (need->value_bytes[VIEW_HEAD] + need->value_bytes[MESH_HEAD]) >> 10);
	return (MemoryShares){{for_views, for_meshes}, need->work + extra + unfilled};
}
