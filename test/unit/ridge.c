/* Kernel ridge regression, against the equations that define it. */
#include "support/unit.h"

#include "base/random.h"
#include "learn/kernel/ridge.h"

#define DIM 6
#define CLASSES 3

typedef struct Problem
{
	TrainingSet set;
	float (*rows)[DIM];
} Problem;

/* Classes are shells around the origin, which no plane parts; or else they are drawn at random. */
static Problem
shells(size_t count, uint64_t seed, bool random_labels)
{
	Rng rng = {seed};
	Spill *values = spill_create(1 << 20);
	uint32_t *labels = mem_alloc(count, sizeof(uint32_t));
	uint64_t *offsets = mem_alloc(count, sizeof(uint64_t));
	Problem problem = {{count, DIM, CLASSES, labels, NULL, false, values, offsets},
					   mem_alloc(count, sizeof(float[DIM]))};

	for (size_t i = 0; i < count; i++)
	{
		double length = 0;

		for (int d = 0; d < DIM; d++)
		{
			problem.rows[i][d] = (float) rng_normal(&rng);
			length = hypot(length, problem.rows[i][d]);
		}
		for (int d = 0; d < DIM; d++)
			problem.rows[i][d] *= (float) ((double) (1 + 2 * (i % CLASSES)) / length);
		labels[i] = (uint32_t) (random_labels ? rng_below(&rng, CLASSES) : i % CLASSES);
		offsets[i] = spill_append(values, problem.rows[i], sizeof(float[DIM]));
	}
	return problem;
}

static KernelRidge
trained(const TrainingSet *set)
{
	Writer writer = {0};
	size_t estimate;

	kernel_ridge_train(set, &writer);
	(void) kernel_ridge_least_memory(set, &estimate);
	assert_int_equal(writer.size, estimate);
	return kernel_ridge_decode(&(Reader){writer_bytes(&writer)}, DIM, CLASSES);
}

/* With every row a landmark, (K + ridge) w = y. The stored weights are those times one slope. */
static void
solves_its_equations(void **state)
{
	Problem problem = shells(30, 1, false);
	KernelRidge ridge = trained(&problem.set);
	const float(*landmarks)[DIM] = ridge.landmarks.values;
	float odds[CLASSES], slope = 0;

	for (size_t i = 0; i < 30; i++)
	{
		uint32_t label = ridge.landmarks.labels[i];

		kernel_ridge_odds(&ridge, landmarks[i], odds);
		for (size_t c = 0; c < CLASSES; c++)
			odds[c] += 0.015F * ridge.weights[c * 30 + i];
		slope = i == 0 ? odds[label] : slope;
		assert_true(slope > 1);
		for (uint32_t c = 0; c < CLASSES; c++)
			assert_float_equal(odds[c] / slope, c == label, 0.03);
	}
}

/* Over new rows, the mean lead in log odds of each one's label over the next. */
static double
mean_lead(const KernelRidge *ridge, const Problem *test, bool unsigned_lead)
{
	double sum = 0;
	float odds[CLASSES];

	for (size_t i = 0; i < test->set.rows; i++)
	{
		kernel_ridge_odds(ridge, test->rows[i], odds);

		double lead = odds[i % CLASSES] - MAX(odds[(i + 1) % CLASSES], odds[(i + 2) % CLASSES]);

		assert_true(unsigned_lead || lead > 0);
		sum += fabs(lead);
	}
	return sum / (double) test->set.rows;
}

static void
learns_past_its_landmarks(void **state)
{
	Problem problem = shells(1000, 2, false), test = shells(90, 3, false);
	KernelRidge ridge = trained(&problem.set);

	assert_true(ridge.landmarks.rows < 1000);
	assert_true(mean_lead(&ridge, &test, false) > 5);
}

static void
says_little_of_random_labels(void **state)
{
	Problem problem = shells(300, 4, true), test = shells(90, 5, false);
	KernelRidge ridge = trained(&problem.set);

	assert_true(mean_lead(&ridge, &test, true) < 0.3);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(solves_its_equations),
		cmocka_unit_test(learns_past_its_landmarks),
		cmocka_unit_test(says_little_of_random_labels),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
