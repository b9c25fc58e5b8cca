/* The linear SVM against LIBLINEAR and closed forms, and its calibration. */
#include "support/unit.h"

#include "learn/linear/linear_svm.h"
#include "learn/method/byte_rows.h"
#include "learn/method/sigmoid.h"
#include "linalg/vector.h"
#include "peers/linear_svm.h"
#include "support/clusters.h"

#define AMPLE ((size_t) 1 << 30)

typedef struct Trained
{
	Bytes bytes;
	const void *model;
} Trained;

static Trained
train_svm(const TrainingSet *set, const char *options, size_t memory)
{
	Settings given = {0}, settings = {0};
	Writer writer = {0};

	settings_suggest(&given, options);
	settings_resolve(&settings, &given, (const Option[]){{"seed", OPTION_INTEGER, "0", 0, 9}, {0}});
	settings_resolve(&settings, &given, linear_svm_method.options);
	write_u32(&writer, 1);
	linear_svm_method.train(set, &settings, memory, &writer);

	Reader reader = reader_open(writer_bytes(&writer), "model", 1);
	const void *model = linear_svm_method.decode(&reader, &settings, set->dim, set->classes);

	reader_close(&reader);
	return (Trained){writer_bytes(&writer), model};
}

/* Like encodings: of about unit length, and with much in common. */
static Clusters
encodings(size_t rows, int dim, int classes, double separation, uint64_t seed)
{
	Clusters clusters = clusters_create(rows, dim, classes, separation, seed);

	for (size_t i = 0; i < rows * dim; i++)
		clusters.vectors.data[i] =
			half_to_float(float_to_half((clusters.vectors.data[i] + 1) / sqrtf(2 * (float) dim)));
	return clusters;
}

static double
objective_of(LinearProblem *problem, const void *model)
{
	for (int i = 0; i < problem->planes; i++)
	{
		Plane plane = linear_svm_plane(model, i);

		memcpy(matrix_row(&problem->solution, i), plane.weights,
			   problem->vectors.cols * sizeof(float));
		matrix_row(&problem->solution, i)[problem->vectors.cols] = plane.bias;
	}
	return linear_objective(problem);
}

static void
reaches_liblinears_objective(void **state)
{
	static const struct
	{
		int rows, dim, classes;
		double separation, c;
		const char *options;
	} cases[] = {
		{600, 300, 5, 8, 1, "c=1"},  {600, 300, 5, 8, 10, "c=10"}, {2000, 10, 3, 2, 1, "c=1"},
		{500, 33, 2, 4, 10, "c=10"}, {12, 100, 12, 5, 1, "c=1"},   {700, 64, 70, 12, 0.1, "c=0.1"},
		{1600, 50, 40, 8, 3, "c=3"}, {1600, 7, 33, 8, 1, "c=1"},
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++)
	{
		Clusters data =
			encodings(cases[i].rows, cases[i].dim, cases[i].classes, cases[i].separation, i);
		LinearProblem problem = linear_problem(data.vectors, data.labels, data.classes, cases[i].c);
		TrainingSet set = clusters_training_set(&data, i % 2 == 0);

		problem.tolerance = 0.001;
		liblinear_solve(&problem);

		double theirs = linear_objective(&problem);

		EACH_CPU_LEVEL()
			assert_between(objective_of(&problem, train_svm(&set, cases[i].options, AMPLE).model),
						   0.999 * theirs, 1.01 * theirs);
	}
}

/* The same rows at a byte a number. */
static TrainingSet
in_bytes(const Clusters *data)
{
	TrainingSet set = clusters_training_set(data, true);
	Spill *values = spill_create(SIZE_MAX);
	void *row = mem_alloc(byte_row_size(set.dim), 1);

	for (size_t r = 0; r < set.rows; r++)
	{
		Kernel(byte_row_pack)(matrix_row(&data->vectors, r), set.dim, row);
		((uint64_t *) set.offsets)[r] = spill_append(values, row, byte_row_size(set.dim));
	}
	set.values = values;
	set.bytes = true;
	return set;
}

/* The last run of each row is short, and a hundred times the scale of the others. */
static void
rows_of_bytes_keep_their_numbers(void **state)
{
	Rng rng = {3};

	for (int trial = 0; trial < 10; trial++)
	{
		int whole = trial % 3 * BYTE_RUN, dim = whole + 1 + (int) rng_below(&rng, 200);
		Clusters data = {{1, dim, random_floats(&rng, dim)}, 1, (uint32_t[]){0}};
		float *x = data.vectors.data, *back = random_floats(&rng, dim);

		Kernel(scale)(x + whole, 100, dim - whole);
		EACH_CPU_LEVEL()
		{
			TrainingSet set = in_bytes(&data);
			const void *row = training_row_stored(&set, 0, NULL);
			double square = 0;

			training_row(&set, 0, back);
			for (int i = 0; i < dim; i++)
			{
				assert_near(back[i], x[i], i < whole ? 0.02 : 2);
				square += (double) back[i] * back[i];
			}
			assert_near(training_row_dot(&set, row, back), square, 1e-5 * square);
			training_row_add(&set, back, -1, row);
			for (int i = 0; i < dim; i++)
				assert_near(back[i], 0, 1e-4);
		}
	}
}

/* No pass over all rows proves such a gap. There are two batches, of over 64 planes each. */
static void
a_wide_gap_holds_for_many_classes(void **state)
{
	Clusters data = encodings(1700, 100, 135, 8, 4);
	LinearProblem problem = linear_problem(data.vectors, data.labels, data.classes, 3);
	TrainingSet set = in_bytes(&data);

	problem.tolerance = 0.01;
	liblinear_solve(&problem);

	double theirs = linear_objective(&problem);

	assert_between(objective_of(&problem, train_svm(&set, "epsilon=0.1", AMPLE).model),
				   0.99 * theirs, 1.1 * theirs);
}

/* With B = 2, the points 1 and 3 are on the margins of x - 2, and nothing is cheaper. */
static void
solves_two_points_exactly(void **state)
{
	Clusters data = {{2, 1, (float[]){3, 1}}, 2, (uint32_t[]){0, 1}};
	TrainingSet set = clusters_training_set(&data, false);
	Plane plane =
		linear_svm_plane(train_svm(&set, "c=100 bias_multiplier=2 epsilon=1e-5", AMPLE).model, 0);

	assert_near(plane.weights[0], 1, 1e-3);
	assert_near(plane.bias, -2, 1e-3);
	assert_near(plane.objective, 1, 1e-3);
	assert_true(linear_svm_plane(train_svm(&set, "bias_multiplier=0", AMPLE).model, 0).bias == 0);
}

/* The last cases are screened, and their middle budgets send some dual variables to the file. */
static void
memory_does_not_change_the_model(void **state)
{
	static const struct
	{
		int rows, dim, classes;
		const char *options;
	} cases[] = {{300, 40, 13, ""},
				 {300, 40, 13, "multiclass=ovo"},
				 {1601, 300, 67, ""},
				 {1601, 300, 67, "epsilon=0.1"}};

	for (size_t i = 0; i < COUNT_OF(cases); i++)
	{
		Clusters data = encodings(cases[i].rows, cases[i].dim, cases[i].classes, 6, 1);
		TrainingSet set = clusters_training_set(&data, true);
		Bytes ample = train_svm(&set, cases[i].options, AMPLE).bytes;

		for (size_t memory = 0; memory < 600000; memory += 190000)
		{
			Bytes less = train_svm(&set, cases[i].options, memory).bytes;

			assert_int_equal(ample.size, less.size);
			assert_memory_equal(ample.data, less.data, ample.size);
		}
	}
}

/* On new rows, the best label's probability should be about the chance that it is right. */
static void
probabilities_are_calibrated(void **state)
{
	Clusters data = encodings(1500, 200, 6, 5, 1), unseen = encodings(1500, 200, 6, 5, 2);
	TrainingSet set = clusters_training_set(&data, true);

	for (int pairwise = 0; pairwise < 2; pairwise++)
	{
		const void *model = train_svm(&set, pairwise ? "c=10 multiclass=ovo" : "c=10", AMPLE).model;
		double right = 0, confidence = 0;

		for (size_t row = 0; row < 1500; row++)
		{
			float p[6], total = 0;
			uint32_t best = 0;

			linear_svm_method.score(model, matrix_row(&unseen.vectors, row), p);
			for (uint32_t i = 0; i < 6; i++)
			{
				total += p[i];
				best = p[i] > p[best] ? i : best;
			}
			right += (best == unseen.labels[row]) / 1500.0;
			confidence += p[best] / total / 1500;
		}
		assert_between(right, 0.6, 0.95);
		assert_near(confidence, right, 0.1);
	}
}

static void
sigmoid_recovers_its_source(void **state)
{
	enum
	{
		COUNT = 20000
	};
	Rng rng = {1};
	float *margins = random_floats(&rng, COUNT);
	bool *positive = mem_alloc(COUNT, sizeof(bool));

	for (int i = 0; i < COUNT; i++)
		positive[i] = rng_uniform(&rng) < 1 / (1 + exp(1 - 5.0 * margins[i]));
	assert_near(sigmoid_fit(margins, positive, COUNT).slope, 5, 0.25);
	assert_near(sigmoid_fit(margins, positive, COUNT).offset, -1, 0.1);

	for (int i = 0; i < COUNT; i++)
		positive[i] = margins[i] < 0;
	assert_between(sigmoid_fit(margins, positive, COUNT).slope, 1e-3, 0.1);
	assert_between(sigmoid_fit(margins, positive, 0).slope, 1, 10);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(reaches_liblinears_objective),
		cmocka_unit_test(rows_of_bytes_keep_their_numbers),
		cmocka_unit_test(a_wide_gap_holds_for_many_classes),
		cmocka_unit_test(solves_two_points_exactly),
		cmocka_unit_test(memory_does_not_change_the_model),
		cmocka_unit_test(probabilities_are_calibrated),
		cmocka_unit_test(sigmoid_recovers_its_source),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
