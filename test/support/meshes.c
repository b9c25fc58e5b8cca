#include "support/meshes.h"

#include "base/standalone.h"
#include "mesh/builder.h"
#include "mesh/measure.h"
#include "mesh/volume.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static __attribute__((format(printf, 1, 0))) char *
format_list(const char *format, va_list args)
{
	char *text;

	if (vasprintf(&text, format, args) < 0)
		abort();

	char *copy = mem_copy(text, strlen(text) + 1, 1);

	free(text);
	return copy;
}

char *
formatted(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	char *text = format_list(format, args);
	va_end(args);
	return text;
}

void
append_text(Writer *writer, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	char *text = format_list(format, args);
	va_end(args);
	write_raw(writer, text, strlen(text));
	mem_free(text);
}

Bytes
file_contents(const char *path)
{
	FILE *file = fopen(path, "rb");
	Writer writer = {0};
	char buffer[4096];

	if (!file)
		fail(BAD_ARGUMENT, "could not open %s", path);
	for (size_t size; (size = fread(buffer, 1, sizeof(buffer), file)) > 0;)
		write_raw(&writer, buffer, size);
	(void) fclose(file);
	return writer_bytes(&writer);
}

Mesh
torus_mesh(uint32_t rings)
{
	return long_torus_mesh(rings, rings);
}

Mesh
long_torus_mesh(uint32_t rings, uint32_t sides)
{
	MeshBuilder builder = {0};

	for (uint32_t i = 0; i < rings; i++)
		for (uint32_t j = 0; j < sides; j++)
		{
			double u = 2 * M_PI * (i + 0.3) / rings, v = 2 * M_PI * (j + 0.3) / sides;
			double radius = 2 + 0.7 * cos(v);
			uint32_t row = i * sides, next_row = (i + 1) % rings * sides, next = (j + 1) % sides;

			memcpy(builder_vertex(&builder),
				   (double[]){radius * cos(u), radius * sin(u), 0.7 * sin(v)}, 3 * sizeof(double));
			builder_triangle(&builder, row + j, next_row + j, next_row + next);
			builder_triangle(&builder, row + j, next_row + next, row + next);
		}
	return builder_finish(&builder, "torus");
}

typedef struct Trial
{
	Mesh (*read)(Bytes file);
	Bytes file;
	Mesh mesh;
} Trial;

static void
try_reading(void *arg)
{
	Trial *trial = arg;

	trial->mesh = trial->read(trial->file);
}

static void
try_writing(void *arg)
{
	static const char *const formats[] = {"stl", "ply", "obj", "off", "stl-ascii", "ply-ascii"};
	const Trial *trial = arg;
	Mesh again =
		mesh_read(mesh_write(&trial->mesh, formats[trial->file.size % COUNT_OF(formats)]), NULL);

	if (again.triangle_count != trial->mesh.triangle_count)
		abort();
}

int
fuzz_mesh_reader(Mesh (*read)(Bytes file), const uint8_t *data, size_t size)
{
	Trial trial = {read, {data, size}};
	Failure failure;

	if (attempt(try_reading, &trial, &failure) && trial.mesh.triangle_count < 100000)
	{
		Mesh mesh = mesh_decode(mesh_encode(&trial.mesh));

		if (!isfinite(mesh_area(&mesh)) || isinf(mesh_volume(&mesh)) ||
			(!attempt(try_writing, &trial, &failure) && failure.kind != PAST_LIMIT &&
			 !strstr(failure.message, "no area")))
			abort();
	}
	standalone_reset();
	return 0;
}

Mesh
mesh_from_bytes(Bytes bytes, size_t most_corners)
{
	size_t count = MIN(bytes.size / 6, most_corners);
	double *coordinates = mem_alloc(count, sizeof(double[3]));
	uint32_t *corners = mem_alloc(count, sizeof(uint32_t));

	for (size_t i = 0; i < 3 * count; i++)
		coordinates[i] = ldexp((int8_t) bytes.data[2 * i], (int8_t) bytes.data[2 * i + 1] / 2 - 12);
	for (uint32_t i = 0; i < count; i++)
		corners[i] = i;
	return mesh_from_arrays(coordinates, count, corners, count / 3);
}
