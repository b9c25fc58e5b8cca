#include "learn/mesh_head.h"

#include "learn/linear/linear_svm.h"

/* With fewer meshes than this, its one example of each is too little to learn from. */
#define FEWEST_MESHES_PER_LABEL 20

/* Its weights are twice as long as the views', so by default many labels go without. */
#define MOST_LABELS 64

/* These vectors differ little from each other, which takes a C of 100 where views take 3. */
#define C_FACTOR (100.0 / 3)
#define MOST_C 1e6

const Option mesh_head_options[] = {
	{"mesh_head", OPTION_FLAG},
	{"mesh_head_c", OPTION_NUMBER, NULL, 1e-6, MOST_C, .only_with = "mesh_head"},
	{"geometry_head", OPTION_FLAG, .only_with = "mesh_head"},
	{0},
};

void
mesh_head_suggest(Settings *settings, const Recipe *recipe, size_t meshes, int labels)
{
	if (!settings_find(settings, "mesh_head"))
	{
		bool helps = labels <= MOST_LABELS && meshes >= (size_t) FEWEST_MESHES_PER_LABEL * labels;

		settings_put(settings, "mesh_head", helps ? "true" : "false");
		if (helps)
			notice("option \"mesh_head\" is true, since labels have %d meshes or more on average",
				   FEWEST_MESHES_PER_LABEL);
	}
	if (mesh_head_wanted(settings) && !settings_find(settings, "mesh_head_c"))
		settings_put_number(settings, "mesh_head_c",
							MIN(C_FACTOR * setting_number(settings, "c"), MOST_C));

	/* It knows no sizes, so it would only blur labels that differ in nothing else. */
	if (mesh_head_wanted(settings))
		settings_suggest(settings, !recipe->photo && setting_flag(&recipe->settings, "metric_size")
									   ? "geometry_head=false"
									   : "geometry_head=true");
}

bool
mesh_head_wanted(const Settings *settings)
{
	return settings_find(settings, "mesh_head") && setting_is(settings, "mesh_head", "true");
}

/* The classifiers of 0.1.0 lack the option. */
bool
geometry_head_wanted(const Settings *settings)
{
	return mesh_head_wanted(settings) && settings_find(settings, "geometry_head") &&
		   setting_is(settings, "geometry_head", "true");
}

/* The start of each example. */
static TrainingSet
extremes_of(TrainingSet set, const Settings *settings)
{
	set.dim -= geometry_head_wanted(settings) ? GEOMETRY_LENGTH : 0;
	return set;
}

/* Its end, in scratch memory. */
static TrainingSet
geometry_of(TrainingSet set)
{
	uint64_t *offsets = scratch_alloc(set.rows, sizeof(uint64_t));

	for (size_t row = 0; row < set.rows; row++)
		offsets[row] = set.offsets[row] + (set.dim - GEOMETRY_LENGTH) * sizeof(uint16_t);
	set.offsets = offsets;
	set.dim = GEOMETRY_LENGTH;
	return set;
}

/* Always one against all. A high C converges slowly, so it stops at a wider gap. */
static void
head_settings(const Settings *classifiers, Settings *own)
{
	Settings given = {0};

	*own = *classifiers;
	settings_suggest(&given, "multiclass=ova epsilon=0.05");
	settings_put(&given, "c", setting_text(classifiers, "mesh_head_c"));
	settings_resolve(own, &given, linear_svm_method.options);
}

size_t
mesh_head_least_memory(const TrainingSet *set, const Settings *settings, size_t *model_bytes)
{
	TrainingSet extremes = extremes_of(*set, settings), geometry = *set;
	Settings own;

	head_settings(settings, &own);

	size_t work = linear_svm_method.least_memory(&extremes, &own, model_bytes), ridge_bytes;

	if (!geometry_head_wanted(settings))
		return work;
	geometry.dim = GEOMETRY_LENGTH;

	size_t ridge_work = kernel_ridge_least_memory(&geometry, &ridge_bytes);

	*model_bytes += ridge_bytes;
	return MAX(work, ridge_work);
}

void
mesh_head_train(const TrainingSet *set, const Settings *settings, size_t memory, Writer *model)
{
	TrainingSet extremes = extremes_of(*set, settings);
	Settings own;

	head_settings(settings, &own);
	(void) linear_svm_method.train(&extremes, &own, memory, model);
	if (!geometry_head_wanted(settings))
		return;

	ScratchMark mark = scratch_mark();
	TrainingSet geometry = geometry_of(*set);

	kernel_ridge_train(&geometry, model);
	scratch_release(mark);
}

const MeshHead *
mesh_head_decode(Reader *reader, const Settings *settings, int dim, int classes)
{
	Settings own = {0};

	settings_put(&own, "multiclass", "ova");

	MeshHead head = {linear_svm_method.decode(reader, &own, 2 * dim, classes)};

	if (geometry_head_wanted(settings))
		head.geometry = kernel_ridge_decode(reader, GEOMETRY_LENGTH, classes);
	return mem_copy(&head, 1, sizeof(head));
}

void
mesh_head_score(const MeshHead *head, Extremes *extremes, float *probabilities)
{
	linear_svm_method.score(head->svm, extremes_finish(extremes), probabilities);
}
