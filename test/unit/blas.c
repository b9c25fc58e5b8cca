/* OpenBLAS runs on one thread, whichever build it is and whoever else uses it. */
#include "support/unit.h"

#include <dlfcn.h>
#include <glob.h>

#include "linalg/blas.h"

#define SIDE 300

/* The eigenvectors of X'X for a seeded X, which must fit their eigenvalues. */
static Matrix
principal_axes(void)
{
	Rng rng = {1};
	Matrix data = {1000, SIDE, random_floats(&rng, (size_t) 1000 * SIDE)};
	Matrix axes = {SIDE, SIDE, mem_alloc((size_t) SIDE * SIDE, sizeof(float))};
	float values[SIDE];
	double spread = 0;

	matrix_multiply(1, &data, TRANSPOSED, &data, AS_IS, 0, &axes);
	symmetric_eigen(&axes, values);
	for (size_t row = 0; row < data.rows; row++)
	{
		double along = 0;

		for (int i = 0; i < SIDE; i++)
			along += matrix_row(&data, row)[i] * axes.data[i];
		spread += along * along;
	}
	assert_near(spread / values[0], 1, 1e-4);
	return axes;
}

static void
starts_no_thread(void **state)
{
	glob_t threads;

	(void) principal_axes();
	assert_int_equal(glob("/proc/self/task/*", 0, NULL, &threads), 0);
	assert_int_equal(threads.gl_pathc, 1);
	globfree(&threads);
}

static void
ignores_the_threads_of_another_user(void **state)
{
	Matrix alone = principal_axes();
	void *library = dlopen("libopenblas.so.0", RTLD_LAZY);
	void (*set_threads)(int) = dlsym(library, "openblas_set_num_threads");
	int (*get_threads)(void) = dlsym(library, "openblas_get_num_threads");

	set_threads(3);

	int theirs = get_threads();

	assert_memory_equal(principal_axes().data, alone.data, sizeof(float[SIDE][SIDE]));
	assert_int_equal(get_threads(), theirs);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(starts_no_thread),
		cmocka_unit_test(ignores_the_threads_of_another_user),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
