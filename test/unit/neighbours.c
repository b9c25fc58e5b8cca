/* Nearest neighbours, against brute force in double precision. */
#include "support/unit.h"

#include <stdlib.h>

#include "learn/kernel/neighbours.h"
#include "support/clusters.h"

static double
plain_distance(const float *a, const float *b, int dim)
{
	double sum = 0;

	for (int i = 0; i < dim; i++)
		sum += ((double) a[i] - b[i]) * ((double) a[i] - b[i]);
	return sum;
}

static int
ascending(const void *a, const void *b)
{
	return (*(const double *) a > *(const double *) b) -
		   (*(const double *) a < *(const double *) b);
}

static void
check_query(const NeighbourIndex *index, const Matrix *rows, const float *x, int k)
{
	double *all = mem_alloc(rows->rows, sizeof(double));
	Shortlist found = Kernel(nearest_rows)(index, x, k);

	for (size_t r = 0; r < rows->rows; r++)
		all[r] = plain_distance(matrix_row(rows, r), x, rows->cols);
	qsort(all, rows->rows, sizeof(double), ascending);
	assert_int_equal(found.count, MIN((size_t) k, rows->rows));
	for (int i = 0; i < found.count; i++)
	{
		const float *row = matrix_row(rows, found.items[i].row);

		assert_near(plain_distance(row, x, rows->cols), all[i], 1e-5 * all[i]);
		assert_near(found.items[i].key, all[i], 1e-4 * all[i]);
	}
	mem_free(all);
}

static void
check_search(const Clusters *clusters, const Clusters *queries, bool half)
{
	TrainingSet set = clusters_training_set(clusters, half);
	Exemplars exemplars = exemplars_write(&set, NULL, 0, &(Writer){0});

	EACH_CPU_LEVEL()
	{
		NeighbourIndex index = neighbour_index(&exemplars);

		for (size_t q = 0; q < queries->vectors.rows; q++)
			check_query(&index, &clusters->vectors, matrix_row(&queries->vectors, q),
						1 + 3 * (int) q);
		check_query(&index, &clusters->vectors, clusters->vectors.data, 2);
	}
}

static void
search_is_exact_at_any_size(void **state)
{
	Rng rng = {1};

	for (int round = 0; round < 40; round++)
	{
		int dim = round == 0 ? 9000 : 1 + (int) rng_below(&rng, round % 2 ? 20 : 200);
		Clusters clusters = clusters_create(2 + rng_below(&rng, 500), dim, 2, round, round);
		Clusters queries = clusters_create(6, dim, 2, round, 100);

		check_search(&clusters, &queries, round % 3);
	}
}

/* One wide column leaves the sketch no digits for the others. */
static void
search_is_exact_where_the_sketch_is_coarse(void **state)
{
	Clusters sets[2] = {clusters_create(800, 12, 2, 0, 1), clusters_create(10, 12, 2, 0, 2)};

	for (int s = 0; s < 2; s++)
		for (size_t r = 0; r < sets[s].vectors.rows; r++)
		{
			matrix_row(&sets[s].vectors, r)[0] += r % 2 ? 2000 : -2000;
			matrix_row(&sets[s].vectors, r)[1] += 1e5F;
		}
	check_search(&sets[0], &sets[1], false);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(search_is_exact_at_any_size),
		cmocka_unit_test(search_is_exact_where_the_sketch_is_coarse),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
