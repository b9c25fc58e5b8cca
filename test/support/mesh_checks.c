#include "support/mesh_checks.h"

#include "mesh/measure.h"

void
assert_mesh(const Mesh *mesh, uint32_t triangles, double area, const double bounds[6])
{
	double found[6];

	mesh_bounds(mesh, found);
	assert_int_equal(mesh->triangle_count, triangles);
	assert_near(mesh_area(mesh), area, 1e-5 * area);
	for (int i = 0; i < 6; i++)
		assert_near(found[i], bounds[i], 1e-5 * sqrt(area));
}

void
assert_same_shape(const Mesh *mesh, const Mesh *expected)
{
	double bounds[6];

	mesh_bounds(expected, bounds);
	assert_mesh(mesh, expected->triangle_count, mesh_area(expected), bounds);
}

typedef struct Reading
{
	Bytes file;
	const char *format;
} Reading;

static void
read_file(void *arg)
{
	const Reading *reading = arg;

	(void) mesh_read(reading->file, reading->format);
}

void
assert_refused(Bytes file, const char *format, const char *words)
{
	assert_fails(read_file, (&(Reading){file, format}), words);
}

Bytes
replaced(Bytes file, const char *from, const char *to)
{
	const uint8_t *at = file.data, *end = at + file.size;
	Writer writer = {0};

	for (const uint8_t *found; (found = memmem(at, (size_t) (end - at), from, strlen(from)));)
	{
		write_raw(&writer, at, (size_t) (found - at));
		write_raw(&writer, to, strlen(to));
		at = found + strlen(from);
	}
	assert_ptr_not_equal(at, file.data);
	write_raw(&writer, at, (size_t) (end - at));
	return writer_bytes(&writer);
}
