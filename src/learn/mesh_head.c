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
	{0},
};

void
mesh_head_suggest(Settings *settings, size_t meshes, int labels)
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
}

bool
mesh_head_wanted(const Settings *settings)
{
	return settings_find(settings, "mesh_head") && setting_is(settings, "mesh_head", "true");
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
	Settings own;

	head_settings(settings, &own);
	return linear_svm_method.least_memory(set, &own, model_bytes);
}

void
mesh_head_train(const TrainingSet *set, const Settings *settings, size_t memory, Writer *model)
{
	Settings own;

	head_settings(settings, &own);
	(void) linear_svm_method.train(set, &own, memory, model);
}

const void *
mesh_head_decode(Reader *reader, int dim, int classes)
{
	Settings settings = {0};

	settings_put(&settings, "multiclass", "ova");
	return linear_svm_method.decode(reader, &settings, 2 * dim, classes);
}

void
mesh_head_score(const void *head, Extremes *extremes, float *probabilities)
{
	linear_svm_method.score(head, extremes_finish(extremes), probabilities);
}
