/* The kernels that take three words or whole lines at once, against the portable scanner. */
#include "support/unit.h"

#include "formats/text/triples.h"
#include "support/meshes.h"

#include <stdlib.h>

static void
append_digits(Writer *text, Rng *rng, size_t most)
{
	for (size_t left = rng_below(rng, most + 1); left > 0; left--)
		append_text(text, "%d", (int) rng_below(rng, 10));
}

static void
append_number(Writer *text, Rng *rng)
{
	append_text(text, "%s", rng_below(rng, 2) ? "-" : "");
	append_digits(text, rng, rng_below(rng, 8) ? 4 : 18);
	append_text(text, "%s", rng_below(rng, 4) ? "." : "");
	append_digits(text, rng, 12);
	if (rng_below(rng, 4) == 0)
		append_text(text, "e%+03d", (int) rng_below(rng, 60) - 30);
}

static void
damage(Writer *text, Rng *rng)
{
	static const char bytes[] = "0139-+..e \n\r\t#x\xc2";

	text->data[rng_below(rng, text->size)] = bytes[rng_below(rng, sizeof(bytes) - 1)];
}

static void
points_are_those_of_strtod(void **state)
{
	Rng rng = {1};
	int taken = 0;

	for (int trial = 0; trial < 50000; trial++)
	{
		Writer text = {0};

		for (int axis = 0; axis < 3; axis++)
		{
			append_text(&text, "%*s", (int) rng_below(&rng, 2) + (axis > 0), "");
			append_number(&text, &rng);
		}
		if (trial % 2)
			damage(&text, &rng);
		append_text(&text, "\n%*s", TRIPLE_WINDOW, "1");
		EACH_CPU_LEVEL()
		{
			double point[3];
			int size = Kernel(parse_point)(text.data, point);
			char *at = (char *) text.data;

			for (int axis = 0; axis < 3 && size > 0; axis++)
			{
				double expected = strtod(at, &at);

				/* Sixteen digits are rounded before they are scaled. */
				assert_near(point[axis], expected, fabs(expected) * 3e-16);
				assert_true(!signbit(point[axis]) == !signbit(expected) && (uint8_t) *at <= ' ');
			}
			assert_ptr_equal(at, text.data + size);
			taken += size > 0;
		}
		mem_free(text.data);
	}
	assert_true(cpu_level == CPU_PORTABLE ? taken == 0 : taken > 5000);
}

typedef struct Reading
{
	Bytes file, mesh;
} Reading;

static void
read_and_encode(void *arg)
{
	Reading *reading = arg;
	Mesh mesh = mesh_read(reading->file, NULL);

	reading->mesh = mesh_encode(&mesh);
}

static void
damaged_files_read_alike_on_every_level(void **state)
{
	static const char *const formats[] = {"off", "ply-ascii", "stl-ascii", "obj"};
	Mesh torus = torus_mesh(5);
	Rng rng = {2};

	for (size_t trial = 0; trial < 4000; trial++)
	{
		Bytes clean = mesh_write(&torus, formats[trial % COUNT_OF(formats)]);
		Writer text = {(uint8_t *) clean.data, clean.size};
		Reading portable = {clean};
		Failure expected = {0};

		damage(&text, &rng);
		use_cpu_level(CPU_PORTABLE);
		(void) attempt(read_and_encode, &portable, &expected);
		EACH_CPU_LEVEL()
		{
			Reading reading = {clean};
			Failure failure = {0};

			(void) attempt(read_and_encode, &reading, &failure);
			assert_string_equal(failure.message, expected.message);
			assert_int_equal(reading.mesh.size, portable.mesh.size);
			assert_memory_equal(reading.mesh.data, portable.mesh.data, reading.mesh.size);
		}
	}
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(points_are_those_of_strtod),
		cmocka_unit_test(damaged_files_read_alike_on_every_level),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
