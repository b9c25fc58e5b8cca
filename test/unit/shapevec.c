#include "support/unit.h"

#include <stdio.h>
#include <stdlib.h>

#include "encoder/distance.h"
#include "encoder/shapevec_text.h"
#include "linalg/vector.h"

static int
print_float(float value, char *out)
{
	return snprintf(out, FLOAT_TEXT_MAX + 1, "%.9g", value);
}

static void
every_half_survives_text(void **state)
{
	uint16_t *halves = mem_alloc(1 << 16, sizeof(uint16_t));
	ShapeVec vec = {UINT64_MAX, SUBJECT_MESH, 0, HALF_NUMBERS, halves};

	for (int bits = 0; bits < 1 << 16; bits++)
		if ((bits & 0x7c00) != 0x7c00)
			halves[vec.dim++] = bits;

	char *text = mem_alloc(shapevec_text_size(&vec), 1);

	shapevec_print(&vec, print_float, text);
	EACH_CPU_LEVEL()
	{
		ShapeVec parsed = shapevec_parse(text);

		assert_memory_equal(shapevec_encode(&parsed).data, shapevec_encode(&vec).data,
							shapevec_size(&vec));
	}
}

static void
decimals_parse_as_strtof(void **state)
{
	Rng rng = {2};
	char text[64];

	for (int trial = 0; trial < 20000; trial++)
	{
		ScratchMark mark = scratch_mark();
		float low = (float) (rng_normal(&rng) * pow(10, rng_between(&rng, -4, 9)));

		/* Halfway between two floats, where a second rounding would go wrong. */
		(void) snprintf(text, sizeof(text), "[%.*f]", trial % 16,
						((double) low + nextafterf(low, INFINITY)) / 2);
		assert_memory_equal(shapevec_parse(text).values, &(float){strtof(text + 1, NULL)},
							sizeof(float));
		scratch_release(mark);
	}
}

static ShapeVec
random_vector(Rng *rng, int dim, NumberKind kind, float *numbers)
{
	ShapeVec vec = {.dim = dim, .kind = kind};

	shapevec_set_floats(&vec, random_floats(rng, dim));
	shapevec_floats(&vec, numbers);
	return vec;
}

static void
distances_match_doubles(void **state)
{
	Rng rng = {1};

	for (int trial = 0; trial < 900; trial++)
	{
		int dim = 1 + trial / 9;
		float x[100], y[100];
		ShapeVec a = random_vector(&rng, dim, trial % 3, x);
		ShapeVec b = random_vector(&rng, dim, trial / 3 % 3, y);
		double squares = 0;

		for (int i = 0; i < dim; i++)
			squares += pow((double) x[i] - y[i], 2);
		EACH_CPU_LEVEL()
		{
			assert_near(shapevec_cosine(&a, &b), 1 - cosine(x, y, dim), 1e-6);
			assert_near(shapevec_euclidean(&a, &b), sqrt(squares), 1e-5);
		}
	}
}

/* Rounding to 255 steps leaves each number off by at most half a step. */
static void
bytes_keep_the_direction(void **state)
{
	Rng rng = {3};
	float kept[300];

	for (int dim = 1; dim <= 300; dim += 13)
		EACH_CPU_LEVEL()
		{
			float *numbers = random_floats(&rng, dim);
			ShapeVec vec = {1, SUBJECT_MESH, dim, BYTE_NUMBERS}, zero = vec;
			char *text = mem_alloc(shapevec_text_size(&vec), 1);

			shapevec_set_floats(&vec, numbers);
			shapevec_set_floats(&zero, (float[300]){0});
			shapevec_floats(&vec, kept);
			assert_near(cosine(numbers, kept, dim), 1, 1e-4);
			assert_near(Kernel(dot)(kept, kept, dim), 1, 1e-6);
			assert_true(shapevec_norm(&vec) == 1 && shapevec_norm(&zero) == 0);
			assert_true(shapevec_euclidean(&vec, &zero) == 1 && shapevec_cosine(&vec, &zero) == 1);
			assert_true(shapevec_euclidean(&zero, &zero) == 0 && shapevec_cosine(&vec, &vec) == 0);
			shapevec_print(&vec, print_float, text);
			assert_memory_equal(shapevec_parse(text).values, vec.values, sizeof(Direction) + dim);
		}
}

static void
the_longest_bytes_do_not_overflow(void **state)
{
	float *ones = mem_alloc(MAX_BYTE_DIMENSIONS, sizeof(float));
	ShapeVec a = {1, SUBJECT_MESH, MAX_BYTE_DIMENSIONS, BYTE_NUMBERS}, b = a;

	for (int i = 0; i < a.dim; i++)
		ones[i] = 1;
	shapevec_set_bytes(&a, ones, 1.0F / INT8_MAX);
	Kernel(scale)(ones, -1, a.dim);
	shapevec_set_bytes(&b, ones, -1.0F / INT8_MIN);
	EACH_CPU_LEVEL()
		assert_near(shapevec_euclidean(&a, &b), 2, 1e-12);
}

static void
decode(void *bytes)
{
	(void) shapevec_decode(*(Bytes *) bytes);
}

static void
forged_values_are_refused(void **state)
{
	struct
	{
		uint32_t words[6];
		size_t size;
		const char *message;
	} cases[] = {
		{{1, 1}, 12, "cut short"},
		{{2, 1}, 20, "version"},
		{{1, 0}, 16, "count of numbers"},
		{{1, 2}, 20, "count of numbers"},
		{{1, 1, 0, 0, 0x7f800000}, 20, "infinite"},
		{{1, 2 | 1 << 30, 0, 0, 0xfe000000}, 20, "NaN"},
		{{1, 4 | 1 << 29, 0, 0, 5, 0x01010101}, 24, "length does not fit"},
		{{1, 4 | 3 << 29}, 20, "count of numbers"},
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++)
	{
		Bytes bytes = {(const uint8_t *) cases[i].words, cases[i].size};

		assert_fails(decode, &bytes, cases[i].message);
	}
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_half_survives_text),
		cmocka_unit_test(decimals_parse_as_strtof),
		cmocka_unit_test(distances_match_doubles),
		cmocka_unit_test(bytes_keep_the_direction),
		cmocka_unit_test(the_longest_bytes_do_not_overflow),
		cmocka_unit_test(forged_values_are_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
