/* Drawing vectors towards the means of classes, against closed forms. */
#include "support/unit.h"

#include "codebook/discriminant.h"
#include "codebook/prototypes.h"

#define DIMS 4

static const float vectors[][DIMS] = {
	{0.8F, 0, 0.6F, 0}, {0.8F, 0, -0.6F, 0}, /* class 1, whose mean is the first axis */
	{0, 0.8F, 0, 0.6F}, {0, 0.8F, 0, -0.6F}, /* class 2, on the second */
	{0.6F, 0, 0, 0.8F},                      /* alone in class 3 */
	{1, 0, 0, 0},       {1, 0, 0, 0},        /* of no class */
};
static const uint64_t classes[] = {1, 1, 2, 2, 3, NO_CLASS, NO_CLASS};

static void
get_vector(const void *source, size_t row, float *out)
{
	memcpy(out, vectors[row], sizeof(vectors[row]));
}

static const ClassedRows rows = {COUNT_OF(vectors), DIMS, classes, get_vector};

static void
large_classes_get_their_means(void **state)
{
	uint64_t owners[MOST_PROTOTYPES];
	Matrix means = prototypes_train(&rows, 2, owners);

	assert_int_equal(means.rows, 2);
	for (size_t k = 0; k < means.rows; k++)
		for (int d = 0; d < DIMS; d++)
			assert_float_equal(matrix_row(&means, k)[d], (d + 1 == (int) owners[k]), 1e-6);

	/* Only the row of class 3 is like another class; those of no class do not count. */
	assert_float_equal(stranger_cosine(&rows, &means, owners, 0.5), 0, 1e-6);
	assert_float_equal(stranger_cosine(&rows, &means, owners, 1), 0.6, 1e-6);
}

/* The tangent of a vector's angle with the first axis, after a pull of strength 0.4. */
static float
tangent_after(const float *start, float threshold)
{
	Matrix means = prototypes_train(&rows, 2, (uint64_t[MOST_PROTOTYPES]){0});
	float *vector = mem_copy(start, DIMS, sizeof(float));

	pull_to_prototypes(&means, (Pull){0.4F, threshold}, vector);
	assert_float_equal(hypotf(vector[0], vector[2]), 1, 1e-5);
	return vector[2] / vector[0];
}

static void
only_a_clear_likeness_is_drawn(void **state)
{
	assert_float_equal(tangent_after(vectors[0], -INFINITY), (0.6 / 1.2), 1e-4);
	assert_float_equal(tangent_after(vectors[0], 0.8F), (0.6 / 1.0), 1e-4);
	assert_float_equal(tangent_after((const float[]){0.28F, 0, 0.96F, 0}, 0.8F), (0.96 / 0.28),
					   1e-3);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(large_classes_get_their_means),
		cmocka_unit_test(only_a_clear_likeness_is_drawn),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
