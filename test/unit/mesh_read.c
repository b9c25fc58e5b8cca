/* Our own readers and writers, on files as people and programs really save them. */
#include "support/mesh_checks.h"

#include "formats/text/output.h"
#include "formats/text/scanner.h"
#include "mesh/affine.h"
#include "mesh/measure.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

static const char *const text_formats[] = {"off", "obj", "ply-ascii", "stl-ascii"};
static const char *const all_formats[] = {"off", "obj", "ply-ascii", "stl-ascii", "ply", "stl"};

static Mesh
box(void)
{
	return mesh_read(file_contents("test/meshes/off_control.off"), NULL);
}

static Bytes
box_as(const char *format)
{
	Mesh mesh = box();

	return mesh_write(&mesh, format);
}

static void
assert_is_box(Bytes file)
{
	Mesh mesh = mesh_read(file, NULL);

	assert_mesh(&mesh, 12, 35.5, (double[]){0, 0, 0, 1.5, 2.5, 3.5});
}

static Bytes
joined(Bytes first, Bytes second)
{
	Writer writer = {0};

	write_raw(&writer, first.data, first.size);
	write_raw(&writer, second.data, second.size);
	return writer_bytes(&writer);
}

static void
the_listed_cases_are_right(void **state)
{
	FILE *list = fopen("test/meshes/cases.tsv", "r");
	char line[256];
	int count = 0;

	assert_non_null(fgets(line, sizeof(line), list));
	for (; fgets(line, sizeof(line), list); count++)
	{
		char *rest = line, *name = strsep(&rest, "\t");
		Bytes file = file_contents(formatted("test/meshes/%s", name));
		double numbers[8];

		for (int i = 0; i < 8; i++)
			numbers[i] = strtod(rest, &rest);
		for (int named = 0; named < 2; named++)
		{
			Mesh mesh = mesh_read(file, named ? name : NULL);

			assert_mesh(&mesh, (uint32_t) numbers[0], numbers[1], numbers + 2);
		}
	}
	(void) fclose(list);
	assert_int_equal(count, 30);
}

static void
text_may_be_typed_in_any_way(void **state)
{
	static const char *const changes[][2] = {{"\n", "\r\n"},
											 {"\n", "\r"},
											 {"\n", " \t\n\n  \n\t"},
											 {" ", "\t"},
											 {" ", "   "},
											 {".5", ",5"},
											 {"1.5", "+15e-1"},
											 {"2.5", "0.25D+01"},
											 {"3.5", ".35E1"},
											 {"\n", " # 1 2 3\n"},
											 {"\n", "\n# \xe9\n"},
											 {" ", "\xc2\xa0"},
											 {"\n", "\n\xef\xbb\xbf"},
											 {"2.5", "2.500000000000000000000000000001"}};

	for (size_t f = 0; f < COUNT_OF(text_formats); f++)
	{
		Bytes file = box_as(text_formats[f]);
		uint8_t *upper = mem_alloc(file.size, 1);
		Writer wide = {0};

		for (size_t i = 0; i < COUNT_OF(changes); i++)
			assert_is_box(replaced(file, changes[i][0], changes[i][1]));
		assert_is_box((Bytes){file.data, file.size - 1});
		assert_is_box(joined(TEXT_BYTES("\xef\xbb\xbf"), file));
		assert_is_box(joined(TEXT_BYTES("\n# a title\n"), file));
		assert_is_box(joined(file, (Bytes){(const uint8_t *) "\x1a\0\0", 3}));
		assert_is_box(joined(file, (Bytes){(const uint8_t *) "\n\0\0\r\n\x1a\n", 7}));
		write_raw(&wide, "\xfe\xff", 2);
		for (size_t i = 0; i < file.size; i++)
		{
			upper[i] = (uint8_t) toupper(file.data[i]);
			write_raw(&wide, (uint8_t[]){0, file.data[i]}, 2);
		}
		assert_is_box((Bytes){upper, file.size});
		assert_is_box(writer_bytes(&wide));
	}
}

static void
damaged_numbers_are_named(void **state)
{
	static const char *const junk[] = {"1.5.2", "1,5,2", "1.5mm", "\u22121.5", "-", "1e", "0x1"};

	for (size_t f = 0; f < COUNT_OF(text_formats); f++)
	{
		Bytes file = box_as(text_formats[f]);

		for (size_t i = 0; i < COUNT_OF(junk); i++)
			assert_refused(replaced(file, "1.5", junk[i]), NULL,
						   formatted("has \"%s\" where a number", junk[i]));
		assert_refused(replaced(file, "1.5", "NaN"), NULL, "NaN");
		assert_refused(replaced(file, "1.5", "-1.#IND00"), NULL, "NaN");
		assert_refused(replaced(file, "1.5", "1e999"), NULL, "infinite");
		assert_refused(replaced(file, "1.5", "1e30"), NULL, "past the limit");
	}
}

static void
numbers_agree_with_the_c_library(void **state)
{
	Rng rng = {1};

	for (int i = 0; i < 30000; i++)
	{
		double value = rng_normal(&rng) * pow(10, rng_between(&rng, -25, 25));
		int digits = (int) rng_below(&rng, 22);
		char *text = formatted(i % 3 == 0 ? "%.*f" : i % 3 == 1 ? "%.*e" : "%.*g", digits, value);
		Scanner scanner = scanner_open(TEXT_BYTES(text), "test");
		double expected = strtod(text, NULL);

		assert_near(scan_number(&scanner), expected, 3e-16 * fabs(expected));
		assert_ptr_equal(scanner.at, scanner.end);
	}
}

static void
printed_numbers_are_the_shortest_that_read_back(void **state)
{
	Rng rng = {3};

	for (int i = 0; i < 30000; i++)
	{
		double size = pow(10, rng_between(&rng, -6, 14)), step = pow(10, i % 9);
		float value = (float) (i % 2   ? size
							   : i % 4 ? -ceil(size) / step
									   : ldexp(1, i / 4 % 60 - 19));
		uint32_t count = (uint32_t) (rng_uniform(&rng) * step);
		Output out = {0};

		put_count(&out, count);
		put(&out, "", 1);
		assert_string_equal(out.data, formatted("%u", count));
		out.size = 0;
		put_coordinate(&out, 0, value);
		put(&out, "", 1);

		const char *text = out.data;

		assert_true(strtof(text, NULL) == value);

		int decimals = strchr(text, '.') ? (int) strlen(strchr(text, '.')) - 1 : 0;

		assert_true(decimals == 0 || strtof(formatted("%.*f", decimals - 1, value), NULL) != value);
	}
}

typedef struct Trial
{
	Bytes file;
	const char *format;
	Mesh mesh;
} Trial;

static void
try_reading(void *arg)
{
	Trial *reading = arg;

	reading->mesh = mesh_read(reading->file, reading->format);
}

static Bytes
with_facet_count(Bytes stl, uint32_t count)
{
	uint8_t *copy = mem_copy(stl.data, stl.size, 1);

	memcpy(copy + 80, &count, sizeof(count));
	return (Bytes){copy, stl.size};
}

static void
wrong_counts_are_mended(void **state)
{
	static const uint32_t faces[] = {0, 11, 13, 36, 0x20202020, UINT32_MAX},
						  vertices[] = {7, 9, 24};

	for (size_t i = 0; i < COUNT_OF(faces); i++)
	{
		if (faces[i] == 36)
			assert_refused(with_facet_count(box_as("stl"), faces[i]), NULL, "promises 36 facets");
		else
			assert_is_box(with_facet_count(box_as("stl"), faces[i]));
		assert_is_box(replaced(box_as("off"), "8 12 0", formatted("8 %u 0", faces[i])));
		assert_is_box(replaced(box_as("ply"), "face 12", formatted("face %u", faces[i])));
		assert_is_box(replaced(box_as("ply-ascii"), "face 12", formatted("face %u", faces[i])));
	}
	for (size_t i = 0; i < COUNT_OF(vertices); i++)
	{
		char *element = formatted("vertex %u", vertices[i]);

		assert_is_box(replaced(box_as("off"), "8 12 0", formatted("%u 12 0", vertices[i])));
		assert_is_box(replaced(box_as("ply-ascii"), "vertex 8", element));
		assert_refused(replaced(box_as("ply"), "vertex 8", element), NULL, "PLY file");
	}
	assert_refused(replaced(box_as("off"), "\n1.5 0 0\n", "\n"), NULL,
				   "promises 8 vertices, but it has 7");
	assert_refused(replaced(box_as("off"), "\n1.5 0 0\n", "\n1.5 0 0\n1.5 0 0\n"), NULL,
				   "but it has 9");
}

/* OBJ is left out: it has no counts and no end, so one cut between lines is a valid file. */
static void
no_cut_loses_faces_in_silence(void **state)
{
	Mesh one = box(), other = mesh_transform(&one, &(Affine){{{1, 0, 0, 5}, {0, 1}, {0, 0, 1}}});
	Mesh pair = mesh_read(joined(box_as("stl-ascii"), mesh_write(&other, "stl-ascii")), NULL);
	Mesh whole = mesh_decode(mesh_encode(&pair));

	for (size_t f = 0; f < COUNT_OF(all_formats); f++)
	{
		Bytes file = mesh_write(&whole, all_formats[f]);

		/* Without its line end, a last number that has lost a digit looks whole. */
		size_t sizes = file.size - (f < 3 ? 2 : 0);
		Failure failure;

		for (size_t size = 0; size < sizes && strcmp(all_formats[f], "obj") != 0; size++)
		{
			Trial reading = {{file.data, size}, formatted("%.3s", all_formats[f])};

			if (attempt(try_reading, &reading, &failure))
				assert_same_shape(&reading.mesh, &whole);
			else if (size > 200 && !strstr(failure.message, "truncated"))
				fail(BAD_DATA, "%s cut at %zu: %s", all_formats[f], size, failure.message);
		}
	}
	assert_refused(TEXT_BYTES("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nf 1 2"), NULL, "truncated");
	assert_refused(joined(box_as("stl-ascii"), TEXT_BYTES("solid next\n")), NULL, "truncated");
}

static void
what_is_no_part_of_the_mesh_is_passed_over(void **state)
{
	Bytes ply = box_as("ply-ascii"), obj = box_as("obj"), stl = box_as("stl-ascii");

	ply = replaced(ply, "element vertex",
				   "Made by hand\nelement camera 1\nproperty list uchar float p\nelement vertex");
	ply = replaced(ply, "end_header\n", "element edge 1\nproperty int a\nend_header\n2 1 nan\n");
	assert_is_box(joined(ply, TEXT_BYTES("7\n")));
	assert_is_box(joined(box_as("ply"), TEXT_BYTES("\r\n")));
	assert_is_box(joined(box_as("stl"), (Bytes){mem_zero(150, 1), 150}));
	assert_is_box(joined(obj, TEXT_BYTES("v nan 0 0\nvn 1.#QNAN x\nl 1 9\nshadow_obj a\nf\n")));
	assert_is_box(replaced(obj, "f 1 3 4", "usemtl c:\\\nf 1/1\\\n 3/2 \\ \r\n 4//1# note"));
	assert_is_box(replaced(obj, "f 1 3 4", "f 1/1 3/2 4/3#face 2"));
	assert_is_box(replaced(obj, "f 1 3 4", "bevel off\nc_interp off\nd_interp off\nf 1 3 4"));
	assert_is_box(replaced(stl, "normal 0", "normal -1.#IND"));
	assert_is_box(replaced(stl, "\n", " "));
	assert_is_box(replaced(stl, "end", "end "));
	assert_is_box(replaced(box_as("ply-ascii"), "\n3 0 2 3\n", "\n3 0 2 3 200 120 40\n"));
	assert_is_box(replaced(obj, "f 1 3 4", "\x1a\r\nf 1 3 4"));
	assert_refused(replaced(obj, "f 1 3 4", "\x1a\x1a\nf 1 3 4"), NULL, "binary data");
	assert_is_box(replaced(stl, "solid mesh", "solid facet vertex 1 2 3"));
	assert_refused(replaced(obj, "v 1.5 0 0", "v1.5 0 0"), NULL, "line 2 has \"v1.5\"");
}

static void
no_break_spaces_end_words_that_are_passed_over(void **state)
{
	Bytes obj = replaced(box_as("obj"), "f 1 3 4", "g caf\xc3\xa9 2\nf 1/1 3//2 4/3/3");
	Bytes ply = replaced(box_as("ply-ascii"), "property list", "property int a\nproperty list");

	assert_is_box(replaced(obj, " ", "\xc2\xa0"));
	assert_is_box(replaced(replaced(ply, "\n3 ", "\n7 3 "), " ", "\xc2\xa0"));
}

static void
concave_faces_are_right_in_every_format(void **state)
{
	static const char *const files[] = {"OFF 4 1 0\n0 0 0\n1 1 0\n2 0 0\n1 3 0\n4 0 1 2 3",
										"f 1 2 3 4\nv 0 0 0\nv 1 1 0\nv 2 0 0\nv 1 3 0",
										"solid\nfacet normal 0 0 1 outer loop vertex 0 0 0 vertex "
										"1 1 0 vertex 2 0 0 vertex 1 3 0 endloop endfacet endsolid",
										("ply\nformat ascii 1.0\nelement face 1\nproperty int "
										 "flags\nproperty list int int vertex_index\n"
										 "element vertex 4\nproperty int z\nproperty int "
										 "w\nproperty int y\nproperty int x\nend_header\n"
										 "9 4 0 1 2 3\n0 9 0 0\n0 9 1 1\n0 9 0 2\n0 9 3 1")};

	for (size_t i = 0; i < COUNT_OF(files); i++)
	{
		Mesh mesh = mesh_read(TEXT_BYTES(files[i]), NULL);

		assert_mesh(&mesh, 2, 2, (double[]){0, 0, 0, 2, 3, 0});
	}
}

static void
writers_lose_nothing_near_or_far(void **state)
{
	Mesh torus = torus_mesh(30);
	Mesh far = mesh_transform(
		&torus, &(Affine){{{1, 0, 0, 500000.1}, {0, 1, 0, -5400000.2}, {0, 0, 1, 100}}});
	Mesh tiny = mesh_transform(&torus, &(Affine){{{1e-12}, {0, 1e-12}, {0, 0, 1e-12}}});
	const Mesh *meshes[] = {&torus, &far, &tiny};

	assert_near(mesh_area(&far), mesh_area(&torus), 1e-4);
	for (size_t m = 0; m < COUNT_OF(meshes); m++)
		for (size_t f = 0; f < COUNT_OF(all_formats); f++)
		{
			Mesh again = mesh_read(mesh_write(meshes[m], all_formats[f]), NULL);

			assert_int_equal(again.vertex_count, torus.vertex_count);
			assert_int_equal(again.triangle_count, torus.triangle_count);
			for (size_t i = 0; i < 9 * (size_t) torus.triangle_count; i++)
				assert_near(mesh_coordinate(&again, again.triangles[i / 3], i % 3),
							mesh_coordinate(meshes[m], torus.triangles[i / 3], i % 3),
							meshes[m] == &far ? 1e-6 : 0);
		}
}

static void
other_files_are_named(void **state)
{
	assert_refused(TEXT_BYTES(""), NULL, "empty");
	assert_refused(TEXT_BYTES("\xef\xbb\xbf \r\n"), "stl", "empty");
	assert_refused(TEXT_BYTES("Dear Sir,"), NULL, "not in a known mesh format");
	assert_refused((Bytes){(const uint8_t *) random_floats(&(Rng){1}, 999), 3996}, "ply", "PLY");
	assert_refused(box_as("ply"), "stl", "wrong format: its content is PLY");
	assert_refused(box_as("stl"), "OBJ", "wrong format: its content is STL");
	assert_refused(box_as("stl"), "slt", "unknown mesh format \"slt\"");
	assert_refused(TEXT_BYTES("3D Geometry File Format"), NULL, "Rhino");
	assert_refused(TEXT_BYTES("anything"), "a.SLDPRT", "SolidWorks");
	assert_refused(TEXT_BYTES("<!DOCTYPE html><html>Not found"), "a.stl", "HTML");
	assert_refused(TEXT_BYTES("version https://git-lfs.github.com/spec/v1\n"), "a.glb", "Git LFS");
	assert_refused(TEXT_BYTES("v 0 0 0\nsurf 0 1 0 1 1"), NULL, "NURBS");
	assert_refused(TEXT_BYTES("v 0 0 0\n"), NULL, "no faces");
	assert_refused(TEXT_BYTES("OFF 1 0 0\n0 0 0\n"), NULL, "no faces");
	assert_refused(TEXT_BYTES("solid\nendsolid"), NULL, "no faces");
	assert_refused(TEXT_BYTES("v 0 0 0\nv 1 1 1\nv 2 2 2\nf 1 2 3"), NULL, "no area");
	assert_refused(TEXT_BYTES("v 0 0 0\nv 1e-35 0 0\nv 0 1e-35 0\nv 1 1 1\nf 1 2 3\nf 4 4 4"), NULL,
				   "too small");
	assert_refused(TEXT_BYTES("v 0 0 0\nf 1 1 2"), NULL, "out of range");
	assert_refused(TEXT_BYTES("v 0 0 0\nf 1 1 -2"), NULL, "line 2 has \"-2\"");
}

static void
too_many_triangles_are_refused(void **state)
{
	size_t size = 2 * ((size_t) MAX_TRIANGLES + 4);
	uint8_t *face = mem_alloc(size, 1);

	for (size_t i = 0; i < size; i++)
		face[i] = i == 0 ? 'f' : i % 2 ? ' ' : '1';
	assert_refused((Bytes){face, size}, "obj", "limit of 20000000 triangles");
}

static void
reserving_little_by_little_copies_little(void **state)
{
	MeshBuilder builder = {0};
	size_t copied = 0;

	for (size_t i = 0; i < 10000; i++)
	{
		size_t capacity = builder.vertex_capacity;

		builder_reserve(&builder, 1, 0);
		copied += builder.vertex_capacity != capacity ? i : 0;
		memset(builder_vertex(&builder), 0, 3 * sizeof(double));
	}
	assert_between(copied, 0, 20000);
}

/* A scanner moves its pause on whenever it checks for a cancel. */
static void
long_lines_can_be_cancelled(void **state)
{
	size_t size = 4 << 20;
	uint8_t *text = mem_alloc(size, 1);

	for (int kind = 0; kind < 3; kind++)
	{
		Scanner scanner = scanner_open((Bytes){memset(text, "a\t\1"[kind], size), size}, "test");

		if (kind < 2)
			(void) scan_word(&scanner);
		else
			scan_skip_line(&scanner);
		assert_between(scanner.pause - text, size - (1 << 20), size);
	}
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_listed_cases_are_right),
		cmocka_unit_test(text_may_be_typed_in_any_way),
		cmocka_unit_test(damaged_numbers_are_named),
		cmocka_unit_test(numbers_agree_with_the_c_library),
		cmocka_unit_test(printed_numbers_are_the_shortest_that_read_back),
		cmocka_unit_test(wrong_counts_are_mended),
		cmocka_unit_test(no_cut_loses_faces_in_silence),
		cmocka_unit_test(what_is_no_part_of_the_mesh_is_passed_over),
		cmocka_unit_test(no_break_spaces_end_words_that_are_passed_over),
		cmocka_unit_test(concave_faces_are_right_in_every_format),
		cmocka_unit_test(writers_lose_nothing_near_or_far),
		cmocka_unit_test(other_files_are_named),
		cmocka_unit_test(too_many_triangles_are_refused),
		cmocka_unit_test(reserving_little_by_little_copies_little),
		cmocka_unit_test(long_lines_can_be_cancelled),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
