/* The table of formats, and the choice among them. */
#include "support/mesh_checks.h"

#include "formats/image/depth_file.h"
#include "formats/table.h"

typedef struct Choice
{
	Content content;
	Bytes file;
	const char *name;
	const char *outcome; /* the format's name, or words of the error or its hint */
} Choice;

static void
choose(void *arg)
{
	Choice *choice = arg;

	assert_string_equal(format_to_read(choice->content, choice->file, choice->name)->name,
						choice->outcome);
}

static Bytes
torus_as(const char *format)
{
	Mesh mesh = torus_mesh(4);

	return mesh_write(&mesh, format);
}

static Bytes
with_start(Bytes file, const char *start)
{
	uint8_t *copy = mem_zero(file.size + 7, 1);

	memcpy(copy, file.data, file.size);
	memcpy(copy, start, strlen(start)); /* NOLINT(bugprone-not-null-terminated-result) */
	return (Bytes){copy, file.size + 7};
}

static void
a_file_name_is_a_hint(void **state)
{
	Bytes png = TEXT_BYTES("\x89PNG...."), zip = TEXT_BYTES("PK\3\4....");
	Choice choices[] = {
		{HOLDS_MESH, torus_as("obj"), "parts/a.STL", "obj"},
		{HOLDS_MESH, torus_as("stl"), "a.obj", "stl"},
		{HOLDS_MESH, torus_as("ply"), "a.stl", "ply"},
		{HOLDS_MESH, torus_as("ply"), "a.sldprt", "ply"},
		{HOLDS_MESH, torus_as("off"), "a.unknown", "off"},
		{HOLDS_MESH, TEXT_BYTES("3 1 0\n"), "a.off", "off"},
		{HOLDS_MESH, with_start(torus_as("stl"), "%PDF"), "a.stl", "stl"},
		{HOLDS_MESH, with_start(torus_as("stl"), ""), NULL, "stl"},
		{HOLDS_MESH, TEXT_BYTES(formatted("%72sS      1\n%80s", "", "G      1")), NULL, "iges"},
		{HOLDS_MESH, TEXT_BYTES("\n/* a part */\nISO-10303-21;"), NULL, "step"},
		{HOLDS_MESH, zip, "amf", "3mf"},
		{HOLDS_DEPTH, png, "a.tiff", "png"},
		{HOLDS_DEPTH, png, "a.raw", "png"},
		{HOLDS_DEPTH, png, "z16", "z16"},
		{HOLDS_DEPTH, TEXT_BYTES("FORM"), "a.raw", "z16"},
		{HOLDS_PHOTO, png, "a.jpg", "png"},
	};

	for (size_t i = 0; i < COUNT_OF(choices); i++)
		choose(&choices[i]);
}

static void
errors_name_the_format(void **state)
{
	Bytes png = TEXT_BYTES("\x89PNG...."), zip = TEXT_BYTES("PK\3\4....");
	Choice choices[] = {
		{HOLDS_MESH, torus_as("obj"), "stl", "its content is OBJ, not STL"},
		{HOLDS_DEPTH, png, "tiff", "its content is PNG, not TIFF"},
		{HOLDS_PHOTO, png, "jpg", "its content is PNG, not JPEG"},
		{HOLDS_MESH, png, "a.stl", "Use depth_read or photo_read"},
		{HOLDS_DEPTH, torus_as("ply"), NULL, "Use mesh_read"},
		{HOLDS_MESH, zip, "a.FCStd", "FreeCAD files cannot be read as meshes"},
		{HOLDS_DEPTH, zip, NULL, "numpy.save"},
		{HOLDS_DEPTH, TEXT_BYTES("version https://git-lfs"), "a.pcd", "git lfs pull"},
		{HOLDS_DEPTH, TEXT_BYTES("Dear Sir,"), "a.png", "not in PNG format"},
		{HOLDS_DEPTH, TEXT_BYTES(""), "pgn", "are png, npy, pgm, pfm, tiff, exr, pcd, z16."},
	};
	Failure failure;

	for (size_t i = 0; i < COUNT_OF(choices); i++)
	{
		assert_false(attempt(choose, &choices[i], &failure));
		if (!strstr(failure.message, choices[i].outcome) &&
			!strstr(failure.hint, choices[i].outcome))
			fail(BAD_DATA, "case %zu: %s. %s", i, failure.message, failure.hint);
	}
}

static void
the_client_looks_for_extensions_but_not_aliases(void **state)
{
	assert_string_equal(format_of_file_name(HOLDS_MESH, "a.b/c.GLB")->title, "glTF");
	assert_non_null(format_of_file_name(HOLDS_MESH, "a.sldprt")->refusal);
	assert_null(format_of_file_name(HOLDS_MESH, "stl"));
	assert_null(format_of_file_name(HOLDS_MESH, "a.png"));
	assert_null(format_of_file_name(HOLDS_MESH, "a."));
	assert_null(format_of_file_name(HOLDS_DEPTH, "a.bin"));
	assert_non_null(format_named(HOLDS_DEPTH, "a.bin"));
}

/* The table and the lists of readers and writers are in different files. */
static void
every_row_has_its_reader_and_writer(void **state)
{
	Mesh mesh = torus_mesh(4);
	DepthImage depth = {{2, 1, (float[]){1, 2}}};

	mesh.unit = "millimeter";
	for (const Format *format = file_formats; format->name; format++)
	{
		char *names = formatted("%s", format->written_as ? format->written_as : format->name);

		for (const char *name; (name = strsep(&names, " "));)
		{
			if (format->writes & HOLDS_MESH)
				assert_int_equal(mesh_read(mesh_write(&mesh, name), name).triangle_count,
								 mesh.triangle_count);
			if (format->writes & HOLDS_DEPTH)
			{
				Settings settings = {0};

				settings_suggest(&settings, "width=2");
				assert_true(depth_read(depth_write(&depth, name, 0), name, (Bytes){0}, &settings)
								.distance.pixels[1] == 2);
			}
		}
		assert_true(format->refusal || format_named(format->holds, format->name));
	}
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_file_name_is_a_hint),
		cmocka_unit_test(errors_name_the_format),
		cmocka_unit_test(the_client_looks_for_extensions_but_not_aliases),
		cmocka_unit_test(every_row_has_its_reader_and_writer),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
