/* Products in whole numbers, against sums of doubles. */
#include "support/unit.h"

#include "codebook/byte_map.h"
#include "linalg/panel.h"

static Matrix
random_matrix(Rng *rng, size_t rows, int cols)
{
	return (Matrix){rows, cols, random_floats(rng, rows * cols)};
}

static double
exact_dot(const float *a, const float *b, int count)
{
	double sum = 0;

	for (int i = 0; i < count; i++)
		sum += (double) a[i] * b[i];
	return sum;
}

/* A row's batch decides whether its zeros are skipped, and so must not change its result. */
static void
zeros_change_no_product(void **state)
{
	Rng rng = {1};

	for (int trial = 0; trial < 40; trial++)
	{
		int inputs = 1 + (int) rng_below(&rng, 270);
		Matrix weights = random_matrix(&rng, 1 + rng_below(&rng, 140), inputs);
		Matrix x = random_matrix(&rng, 1 + rng_below(&rng, 20), inputs);
		const float *bias = random_floats(&rng, weights.rows);
		Panel panel = panel_with_precision(&weights, bias, PANEL_NARROW);
		Matrix out = random_matrix(&rng, x.rows + 1, panel.stride);
		float *alone = matrix_row(&out, x.rows);

		for (size_t i = 0; i < x.rows * inputs; i++)
			x.data[i] = rng_uniform(&rng) < trial / 39.0 ? 0 : x.data[i];
		EACH_CPU_LEVEL()
		{
			Kernel(panel_apply)(&panel, x.data, x.rows, out.data);
			for (size_t r = 0; r < x.rows; r++)
			{
				Kernel(panel_apply)(&panel, matrix_row(&x, r), 1, alone);
				assert_memory_equal(alone, matrix_row(&out, r), weights.rows * sizeof(float));
				for (size_t o = 0; o < weights.rows; o++)
					assert_near(alone[o] - bias[o],
								exact_dot(matrix_row(&weights, o), matrix_row(&x, r), inputs),
								2e-4 * inputs);
			}
		}
	}
}

static void
a_byte_map_keeps_its_vectors_apart(void **state)
{
	enum
	{
		DIMS = 9
	};
	Rng rng = {2};

	for (size_t count = 1; count <= BYTE_MAP_BATCH; count++)
	{
		int length = 20 + (int) rng_below(&rng, 300);
		Matrix weights = random_matrix(&rng, DIMS, length);
		Matrix vectors = random_matrix(&rng, count, length);
		ByteMap map = byte_map_create(&weights, mem_zero(length, sizeof(float)));
		float *out[BYTE_MAP_BATCH] = {0}, exact[DIMS];

		for (size_t v = 0; v < count; v++)
			out[v] = mem_alloc(DIMS, sizeof(float));
		EACH_CPU_LEVEL()
		{
			byte_map_apply(&map, &vectors, out);
			for (size_t v = 0; v < count; v++)
			{
				for (int d = 0; d < DIMS; d++)
					exact[d] =
						(float) exact_dot(matrix_row(&weights, d), matrix_row(&vectors, v), length);
				assert_between(cosine(out[v], exact, DIMS), 0.9999, 1.001);
			}
		}
	}
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(zeros_change_no_product),
		cmocka_unit_test(a_byte_map_keeps_its_vectors_apart),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
