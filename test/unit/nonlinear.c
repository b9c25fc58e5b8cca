/* What KNN, the kernel SVM, SVM-KNN and the network have in common, through their Method. */
#include "support/unit.h"

#include <float.h>

#include "learn/methods.h"
#include "support/clusters.h"

#define AMPLE ((size_t) 1 << 30)
#define MOST_CLASSES 8

typedef struct Variant
{
	const char *method, *options;
} Variant;

static const Variant variants[] = {
	{"knn", ""},
	{"kernel-svm", ""},
	{"kernel-svm", "multiclass=ova"},
	{"svm-knn", ""},
	{"svm-knn", "multiclass=ova"},
	{"mlp", "hidden=48"},
	{"knn", "metric=learned"},
};

typedef struct Model
{
	const Method *method;
	Settings settings;
	TrainingSet set;
	size_t memory;
	Writer bytes;
	const void *decoded;
} Model;

static Model
model_for(Variant variant, const Clusters *clusters)
{
	static const Option seed[] = {{"seed", OPTION_INTEGER, "1", 0, 9}, {0}};
	Model model = {method_named(&classifier_table, variant.method),
				   .set = clusters_training_set(clusters, false), .memory = AMPLE};
	Settings given = {0};

	settings_suggest(&given, variant.options);
	settings_resolve(&model.settings, &given, model.method->options);
	settings_resolve(&model.settings, &given, seed);
	return model;
}

static void
decode(void *arg)
{
	Model *model = arg;
	Reader reader = reader_open(writer_bytes(&model->bytes), "model", 1);

	model->decoded =
		model->method->decode(&reader, &model->settings, model->set.dim, model->set.classes);
	reader_close(&reader);
}

static void
train(void *arg)
{
	Model *model = arg;

	write_u32(&model->bytes, 1);
	model->method->train(&model->set, &model->settings, model->memory, &model->bytes);
	decode(model);
}

static uint32_t
predict(const Model *model, const float *x, double *confidence)
{
	float probabilities[MOST_CLASSES], sum = FLT_MIN;
	int best = 0;

	model->method->score(model->decoded, x, probabilities);
	for (int c = 0; c < model->set.classes; c++)
	{
		assert_between(probabilities[c], 0, 1);
		best = probabilities[c] > probabilities[best] ? c : best;
		sum += probabilities[c];
	}
	if (confidence)
		*confidence += probabilities[best] / sum;
	return best;
}

static double
accuracy(const Model *model, const Clusters *queries, double *confidence)
{
	double right = 0, count = (double) queries->vectors.rows;

	*confidence = 0;
	for (size_t q = 0; q < queries->vectors.rows; q++)
		right += predict(model, matrix_row(&queries->vectors, q), confidence) == queries->labels[q];
	*confidence /= count;
	return right / count;
}

static void
defaults_are_accurate_and_calibrated_at_any_scale(void **state)
{
	static const float scales[] = {1, 1e-8F, 1e8F};

	for (size_t s = 0; s < COUNT_OF(scales); s++)
	{
		Clusters sets[2] = {clusters_create(600, 12, 5, 6, 1), clusters_create(400, 12, 5, 6, 2)};

		for (int i = 0; i < 2; i++)
			for (size_t j = 0; j < sets[i].vectors.rows * 12; j++)
				sets[i].vectors.data[j] = (sets[i].vectors.data[j] + 500) * scales[s];
		for (size_t v = 0; v < COUNT_OF(variants); v++)
		{
			Model model = model_for(variants[v], &sets[0]);
			double confidence;

			train(&model);

			double right = accuracy(&model, &sets[1], &confidence);

			assert_between(right, 0.85, 1);
			assert_near(confidence, right, 0.07);
		}
	}
}

/* With no memory, the kernel matrix of short vectors is recomputed and that of long ones spills. */
static void
memory_does_not_change_the_model(void **state)
{
	for (int dim = 20; dim <= 300; dim += 280)
		for (size_t v = 1; v <= 2; v++)
		{
			Clusters clusters = clusters_create(700, dim, 5, 4, 1);
			Model ample = model_for(variants[v], &clusters), tight = ample;

			tight.memory = 0;
			train(&ample);
			train(&tight);
			assert_int_equal(ample.bytes.size, tight.bytes.size);
			assert_memory_equal(ample.bytes.data, tight.bytes.data, ample.bytes.size);
		}
}

static void
one_row_a_class_is_enough(void **state)
{
	Clusters clusters = clusters_create(4, 9, 4, 10, 1);

	for (size_t v = 0; v < COUNT_OF(variants); v++)
	{
		Model model = model_for(variants[v], &clusters);
		double confidence;

		train(&model);
		assert_near(accuracy(&model, &clusters, &confidence), 1, 0);
	}
}

static void
knn_takes_the_majority_and_then_the_nearest(void **state)
{
	Clusters line = {{5, 1, (float[]){0, 3, 4, 10, 11}}, 3, (uint32_t[]){0, 1, 1, 2, 2}};
	Model three = model_for((Variant){"knn", "k=3"}, &line);
	Model four = model_for((Variant){"knn", "k=4"}, &line);

	train(&three);
	train(&four);
	assert_int_equal(predict(&three, (float[]){0}, NULL), 1);
	assert_int_equal(predict(&four, (float[]){6.9F}, NULL), 1);
	assert_int_equal(predict(&four, (float[]){7.1F}, NULL), 2);
}

static void
svm_knn_over_all_rows_is_the_kernel_svm(void **state)
{
	Clusters clusters = clusters_create(90, 6, 3, 3, 1), queries = clusters_create(60, 6, 3, 3, 2);
	Model local = model_for((Variant){"svm-knn", "k=90 c=10 sigma=3 metric=euclidean"}, &clusters);
	Model global = model_for((Variant){"kernel-svm", "sigma=3"}, &clusters);

	train(&local);
	train(&global);
	for (size_t q = 0; q < queries.vectors.rows; q++)
		assert_int_equal(predict(&local, matrix_row(&queries.vectors, q), NULL),
						 predict(&global, matrix_row(&queries.vectors, q), NULL));
}

/* All classes spread widely along the same three directions, which swamp the distance. */
static void
a_learned_metric_discounts_what_varies_within_classes(void **state)
{
	Clusters sets[2] = {clusters_create(200, 12, 4, 8, 1), clusters_create(200, 12, 4, 8, 2)};
	static const char *const metrics[] = {"metric=euclidean", "metric=learned", "metric=auto"};
	double right[3], confidence;
	Rng rng = {1};

	for (int s = 0; s < 2; s++)
		for (size_t i = 0; i < (size_t) 200 * 12; i += 4)
		{
			float shift = 12 * (float) rng_normal(&rng);

			sets[s].vectors.data[i] += shift;
			sets[s].vectors.data[i + 1] -= shift;
		}
	for (int m = 0; m < 3; m++)
	{
		Model model = model_for((Variant){"knn", metrics[m]}, &sets[0]);

		train(&model);
		right[m] = accuracy(&model, &sets[1], &confidence);
	}
	assert_between(right[1], right[0] + 0.15, 1);
	assert_near(right[2], right[1], 0);
}

static void
extreme_options_and_equal_rows_give_probabilities(void **state)
{
	static const Variant extremes[] = {
		{"knn", "k=1000"},
		{"kernel-svm", "c=1e6 sigma=1e15"},
		{"kernel-svm", "c=1e-6 sigma=1e-300 multiclass=ova"},
		{"svm-knn", "k=512 c=1e6 sigma=100"},
		{"svm-knn", "k=1"},
		{"mlp", "hidden=1 epochs=1"},
	};
	Clusters clusters = clusters_create(40, 3, 2, 1, 1);

	for (int equal = 0; equal < 2; equal++)
	{
		for (size_t v = 0; v < COUNT_OF(extremes); v++)
		{
			Model model = model_for(extremes[v], &clusters);

			train(&model);
			predict(&model, clusters.vectors.data, NULL);
			predict(&model, (float[]){FLT_MAX, -FLT_MAX, 0}, NULL);
		}
		memset(clusters.vectors.data, 0, sizeof(float) * 40 * 3);
	}
}

static void
hopeless_training_is_refused(void **state)
{
	Clusters clusters = clusters_create(40, 3, 2, 1, 1);
	Model model = model_for((Variant){"mlp", "learning_rate=10 momentum=0.999"}, &clusters);

	assert_fails(train, &model, "diverged");
	model = model_for(variants[0], &clusters);
	model.set.dim = 1 << 20;
	model.set.rows = 200;
	assert_fails(train, &model, "the limit is 500 MB");
	for (int i = 0; i < 40 * 3; i++)
		clusters.vectors.data[i] *= 1e30F;
	model = model_for(variants[1], &clusters);
	assert_fails(train, &model, "spread of the training vectors");
}

static void
forged_models_are_refused_or_harmless(void **state)
{
	static const uint32_t forgeries[] = {0, 1, 7, 0x7f7fffff, 0xff7fffff, 0x7fc00000};
	Clusters clusters = clusters_create(9, 2, 3, 1, 1);

	for (size_t v = 0; v < COUNT_OF(variants); v++)
	{
		Model model = model_for(variants[v], &clusters);
		Failure failure;

		train(&model);
		for (uint32_t *word = (uint32_t *) model.bytes.data;
			 (uint8_t *) word < model.bytes.data + model.bytes.size; word++)
		{
			uint32_t genuine = *word;

			for (size_t f = 0; f < COUNT_OF(forgeries); f++)
			{
				*word = forgeries[f];
				if (attempt(decode, &model, &failure))
					predict(&model, clusters.vectors.data, NULL);
			}
			*word = genuine;
		}
	}
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(defaults_are_accurate_and_calibrated_at_any_scale),
		cmocka_unit_test(memory_does_not_change_the_model),
		cmocka_unit_test(one_row_a_class_is_enough),
		cmocka_unit_test(knn_takes_the_majority_and_then_the_nearest),
		cmocka_unit_test(svm_knn_over_all_rows_is_the_kernel_svm),
		cmocka_unit_test(a_learned_metric_discounts_what_varies_within_classes),
		cmocka_unit_test(extreme_options_and_equal_rows_give_probabilities),
		cmocka_unit_test(hopeless_training_is_refused),
		cmocka_unit_test(forged_models_are_refused_or_harmless),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
