/* The kernel SVM's decision values, against LIBSVM's. */
#include "support/unit.h"

#include "learn/kernel/machine.h"
#include "peers/libsvm.h"

#define SIGMA 5.0
#define COST 4.0

typedef struct Trained
{
	Exemplars exemplars;
	Machine machine;
} Trained;

static Trained
train(const Clusters *clusters, bool pairwise)
{
	TrainingSet set = clusters_training_set(clusters, true);
	uint32_t *order = mem_alloc(set.rows, sizeof(uint32_t));
	size_t each = set.rows / set.classes;

	for (size_t r = 0; r < set.rows; r++)
		order[r] = r % each * set.classes + r / each;

	Exemplars exemplars = exemplars_write(&set, order, 0, mem_zero(1, sizeof(Writer)));
	Gram gram = gram_create(&exemplars, all_positions(set.rows), set.rows, machine_gamma(SIGMA, 0));
	Machine machine = machine_create(exemplars.labels, set.rows, set.classes, pairwise);
	bool *skip = mem_alloc(set.rows, sizeof(bool));

	/* Starting from the solution for some of the rows must lead to the same place. */
	for (size_t r = 0; r < set.rows; r++)
		skip[r] = r % 3 == 1;
	machine_train(&machine, &gram, COST, skip, NULL);
	machine_train(&machine, &gram, COST, NULL, NULL);
	return (Trained){exemplars, machine};
}

static void
our_margins(const Trained *trained, const float *x, float *out)
{
	size_t rows = trained->exemplars.rows;
	float *kernel = mem_zero(GRAM_STRIDE(rows), sizeof(float));

	Kernel(exemplar_distances)(&trained->exemplars, 0, rows, x, kernel);
	Kernel(gaussian_of_distances)(kernel, rows, machine_gamma(SIGMA, 0));
	Kernel(machine_margins)(&trained->machine, kernel, out);
}

static void
check_pairwise(size_t rows, int dim, int classes)
{
	Clusters clusters = clusters_create(rows, dim, classes, 4, 1);
	Clusters queries = clusters_create(40, dim, classes, 4, 2);
	struct svm_problem problem = libsvm_problem(&clusters), asked = libsvm_problem(&queries);
	struct svm_model *peer = libsvm_train(&problem, SIGMA, COST);

	EACH_CPU_LEVEL()
	{
		Trained trained = train(&clusters, true);

		for (int q = 0; q < asked.l; q++)
		{
			double duels[64], least[8], *duel = duels;
			double winner = svm_predict_values(peer, asked.x[q], duels);
			float margins[8];

			our_margins(&trained, matrix_row(&queries.vectors, q), margins);
			for (int c = 0; c < classes; c++)
				least[c] = INFINITY;
			for (int a = 0; a < classes; a++)
				for (int b = a + 1; b < classes; b++, duel++)
				{
					least[a] = MIN(least[a], *duel);
					least[b] = MIN(least[b], -*duel);
				}
			for (int c = 0; c < classes; c++)
			{
				assert_near(margins[c], least[c], 0.01);
				assert_true(margins[c] < 0.01 || c == (int) winner);
			}
		}
	}
	svm_free_and_destroy_model(&peer);
}

static void
small_duels_match(void **state)
{
	check_pairwise(8, 3, 8);
	check_pairwise(240, 21, 6);
}

static void
duels_solved_in_parts_match(void **state)
{
	check_pairwise(1500, 10, 2);
}

static void
one_against_all_matches(void **state)
{
	Clusters clusters = clusters_create(600, 17, 3, 4, 1);
	Clusters queries = clusters_create(40, 17, 3, 4, 2);
	struct svm_problem problem = libsvm_problem(&clusters), asked = libsvm_problem(&queries);
	Trained trained = train(&clusters, false);

	for (uint32_t c = 0; c < 3; c++)
	{
		for (int r = 0; r < problem.l; r++)
			problem.y[r] = clusters.labels[r] == c ? 1 : -1;

		struct svm_model *peer = libsvm_train(&problem, SIGMA, COST);

		for (int q = 0; q < asked.l; q++)
		{
			double expected;
			float margins[3];

			svm_predict_values(peer, asked.x[q], &expected);
			our_margins(&trained, matrix_row(&queries.vectors, q), margins);
			assert_near(margins[c], expected, 0.01);
		}
		svm_free_and_destroy_model(&peer);
	}
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(small_duels_match),
		cmocka_unit_test(duels_solved_in_parts_match),
		cmocka_unit_test(one_against_all_matches),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
