/* The kernels and containers of base/, against plain loops. */
#include "support/unit.h"

#include "base/digest.h"
#include "base/spill.h"
#include "linalg/blas.h"
#include "linalg/panel.h"
#include "linalg/vector.h"

static double
plain_dot(const float *a, const float *b, size_t n)
{
	double sum = 0;

	for (size_t i = 0; i < n; i++)
		sum += (double) a[i] * b[i];
	return sum;
}

static void
sums_match_at_every_length(void **state)
{
	Rng rng = {1};
	float *a = random_floats(&rng, 200), *b = random_floats(&rng, 200);
	uint16_t halves[200];

	EACH_CPU_LEVEL()
		for (size_t n = 0; n <= 200; n++)
		{
			double ab = plain_dot(a, b, n);

			Kernel(floats_to_halves)(a, n, halves);
			assert_near(Kernel(dot)(a, b, n), ab, 1e-4);
			assert_near(Kernel(dot_half)(halves, b, n), ab, 2e-2);
			assert_near(Kernel(squared_distance)(a, b, n),
						plain_dot(a, a, n) + plain_dot(b, b, n) - 2 * ab, 1e-3);
		}
}

static void
every_half_survives_a_round_trip(void **state)
{
	static uint16_t halves[0x7c00], back[0x7c00];
	static float floats[0x7c00];

	for (size_t i = 0; i < COUNT_OF(halves); i++)
		halves[i] = (uint16_t) (i | (i % 3 == 0) << 15);
	EACH_CPU_LEVEL()
	{
		Kernel(halves_to_floats)(halves, COUNT_OF(halves), floats);
		Kernel(floats_to_halves)(floats, COUNT_OF(halves), back);
		assert_memory_equal(halves, back, sizeof(halves));
		assert_true(floats[1] == 0x1p-24F && floats[0x3c00] == -1 && floats[0x7bff] == -HALF_MAX);
	}
}

static void
panel_and_blas_give_the_product(void **state)
{
	Rng rng = {2};
	Matrix w = {70, 37, random_floats(&rng, 70UL * 37)},
		   x = {17, 37, random_floats(&rng, 17UL * 37)};
	Matrix product = {17, 70, mem_zero(17UL * 70, sizeof(float))};
	float *bias = random_floats(&rng, 70);
	Panel panel = panel_create(&w, bias);
	float *out = mem_alloc(x.rows * panel.stride, sizeof(float));

	matrix_multiply(1, &x, AS_IS, &w, TRANSPOSED, 0, &product);
	EACH_CPU_LEVEL()
	{
		Kernel(panel_apply)(&panel, x.data, x.rows, out);
		for (size_t r = 0; r < x.rows; r++)
			for (size_t o = 0; o < w.rows; o++)
			{
				double expected = plain_dot(matrix_row(&x, r), matrix_row(&w, o), 37);

				assert_near(out[r * panel.stride + o], expected + bias[o], 1e-4);
				assert_near(matrix_row(&product, r)[o], expected, 1e-4);
			}
	}
}

static void
spill_returns_what_was_written(void **state)
{
	size_t size = 3 << 20;
	Rng rng = {3};
	uint8_t *truth = (uint8_t *) random_floats(&rng, size / 4), *buffer = mem_alloc(size, 1);

	for (size_t memory = 0; memory <= 4 << 20; memory += 2 << 20)
	{
		Spill *spill = spill_create(memory);

		for (size_t at = 0; at < size; at += 99991)
			assert_int_equal(spill_append(spill, truth + at, MIN(99991, size - at)), at);
		assert_true(spill_memory_used(spill) <= memory);
		for (int trial = 0; trial < 50; trial++)
		{
			size_t at = rng_below(&rng, size), length = rng_below(&rng, size - at);

			memset(truth + at, trial, length / 2);
			spill_overwrite(spill, at, truth + at, length / 2);
			assert_int_equal(memcmp(spill_read(spill, at, length, buffer), truth + at, length), 0);
		}
		spill_free(spill);
	}
}

static void
open_model(void *bytes)
{
	model_open(*(Bytes *) bytes, "model", 1);
}

static void
a_changed_model_is_refused(void **state)
{
	Writer writer = model_begin(1);

	write_string(&writer, "content");

	Bytes bytes = model_seal(&writer);

	open_model(&bytes);
	writer.data[bytes.size - 2] ^= 1;
	assert_fails(open_model, &bytes, "does not match its digest");
	writer.data[0] = 2;
	assert_fails(open_model, &bytes, "unknown format version 2");
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(sums_match_at_every_length),
		cmocka_unit_test(every_half_survives_a_round_trip),
		cmocka_unit_test(panel_and_blas_give_the_product),
		cmocka_unit_test(spill_returns_what_was_written),
		cmocka_unit_test(a_changed_model_is_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
