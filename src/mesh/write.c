#include "mesh/files.h"

#include "mesh/measure.h"
#include "mesh/scanner.h"

#include <stdio.h>

#define MAX_FILE_BYTES ((size_t) 1000 << 20) /* a bytea holds 1 GB */
#define MAX_LINE 128

/* A file may be twice the size of a stored value, so it does not go through a Writer. */
typedef struct Output
{
	char *data;
	size_t size, capacity;
} Output;

static char *
room_for(Output *out, size_t size)
{
	if (out->size + size > out->capacity)
	{
		if (out->size + size > MAX_FILE_BYTES)
			fail_hint(PAST_LIMIT, "Binary PLY is the most compact format.",
					  "file would be larger than the limit of %zu MB", MAX_FILE_BYTES >> 20);
		out->data = mem_grow(out->data, &out->capacity, out->size + size, 1);
		out->capacity = MIN(out->capacity, MAX_FILE_BYTES);
	}
	return out->data + out->size;
}

static void
put(Output *out, const void *data, size_t size)
{
	memcpy(room_for(out, size), data, size);
	out->size += size;
}

static void
put_text(Output *out, const char *text)
{
	put(out, text, strlen(text));
}

static void
put_digits(Output *out, uint64_t value, int decimals)
{
	char digits[32], *at = digits + sizeof(digits);

	for (int place = 0; value > 0 || place <= decimals; place++, value /= 10)
	{
		if (place == decimals && decimals > 0)
			*--at = '.';
		*--at = (char) ('0' + value % 10);
	}
	put(out, at, (size_t) (digits + sizeof(digits) - at));
}

/* With the fewest decimals that read back as the same offset from the origin. */
static void
put_coordinate(Output *out, double origin, float offset)
{
	double value = origin + offset, scale = 1;

	for (int decimals = 0; decimals < 16 && fabs(value) * scale < 1e15; decimals++)
	{
		double digits = rint(value * scale);

		if ((float) (digits / scale - origin) == offset &&
			(offset != 0 || digits / scale == origin))
		{
			put(out, "-", digits < 0);
			put_digits(out, (uint64_t) fabs(digits), decimals);
			return;
		}
		scale *= 10;
	}

	char *text = room_for(out, MAX_LINE);

	out->size += (size_t) snprintf(text, MAX_LINE, "%.*g", origin == 0 ? 9 : 17, value);
}

static void
put_point(Output *out, const char *prefix, const double origin[3], const float offsets[3])
{
	put_text(out, prefix);
	for (int axis = 0; axis < 3; axis++)
	{
		put_coordinate(out, origin[axis], offsets[axis]);
		put(out, axis < 2 ? " " : "\n", 1);
	}
	check_interrupts();
}

static void
put_rows(Output *out, const Mesh *mesh, const char *vertex_prefix, const char *face_prefix,
		 uint32_t first_number)
{
	for (size_t v = 0; v < mesh->vertex_count; v++)
		put_point(out, vertex_prefix, mesh->origin, mesh->vertices + 3 * v);
	for (size_t t = 0; t < mesh->triangle_count; t++)
	{
		put_text(out, face_prefix);
		for (size_t k = 0; k < 3; k++)
		{
			put_digits(out, mesh->triangles[3 * t + k] + first_number, 0);
			put(out, k < 2 ? " " : "\n", 1);
		}
		check_interrupts();
	}
}

static void
write_obj(Output *out, const Mesh *mesh)
{
	put_rows(out, mesh, "v ", "f ", 1);
}

static void
write_off(Output *out, const Mesh *mesh)
{
	put_text(out, "OFF\n");
	put_digits(out, mesh->vertex_count, 0);
	put_text(out, " ");
	put_digits(out, mesh->triangle_count, 0);
	put_text(out, " 0\n");
	put_rows(out, mesh, "", "3 ", 0);
}

/* The most that rounding a coordinate to a float would move it, over the largest offset. */
static double
loss_in_floats(const Mesh *mesh)
{
	double loss = 0, reach = 0;

	for (size_t v = 0; v < mesh->vertex_count; v++)
		for (int axis = 0; axis < 3; axis++)
		{
			double value = mesh_coordinate(mesh, v, axis);

			loss = MAX(loss, fabs((float) value - value));
			reach = MAX(reach, fabsf(mesh->vertices[3 * v + axis]));
		}
	return loss > 0 ? loss / reach : 0;
}

static void
put_ply_header(Output *out, const Mesh *mesh, const char *format, bool doubles)
{
	put_text(out, "ply\nformat ");
	put_text(out, format);
	put_text(out, " 1.0\nelement vertex ");
	put_digits(out, mesh->vertex_count, 0);
	for (int axis = 0; axis < 3; axis++)
	{
		put_text(out, doubles ? "\nproperty double " : "\nproperty float ");
		put(out, &"xyz"[axis], 1);
	}
	put_text(out, "\nelement face ");
	put_digits(out, mesh->triangle_count, 0);
	put_text(out, "\nproperty list uchar int vertex_indices\nend_header\n");
}

static void
write_text_ply(Output *out, const Mesh *mesh)
{
	put_ply_header(out, mesh, "ascii", loss_in_floats(mesh) > 0);
	put_rows(out, mesh, "", "3 ", 0);
}

static void
put_floats(Output *out, const Mesh *mesh, size_t vertex)
{
	for (int axis = 0; axis < 3; axis++)
		put(out, &(float){(float) mesh_coordinate(mesh, vertex, axis)}, sizeof(float));
}

static void
write_binary_ply(Output *out, const Mesh *mesh)
{
	bool doubles = loss_in_floats(mesh) > 0;

	put_ply_header(out, mesh, "binary_little_endian", doubles);
	(void) room_for(out, (doubles ? 24 : 12) * (size_t) mesh->vertex_count +
							 13 * (size_t) mesh->triangle_count);
	for (size_t v = 0; v < mesh->vertex_count; v++)
		if (doubles)
			for (int axis = 0; axis < 3; axis++)
				put(out, &(double){mesh_coordinate(mesh, v, axis)}, sizeof(double));
		else
			put_floats(out, mesh, v);
	check_interrupts();
	for (size_t t = 0; t < mesh->triangle_count; t++)
	{
		put(out, "\3", 1);
		put(out, mesh->triangles + 3 * t, 3 * sizeof(uint32_t));
	}
}

static void
write_text_stl(Output *out, const Mesh *mesh)
{
	put_text(out, "solid mesh\n");
	for (size_t t = 0; t < mesh->triangle_count; t++)
	{
		Mat3 corners = mesh_corners(mesh, t);
		float normal[3];

		vec3_store(normal, vec3_unit(triangle_normal(&corners)));
		put_point(out, "facet normal ", (const double[3]){0}, normal);
		put_text(out, " outer loop\n");
		for (size_t k = 0; k < 3; k++)
			put_point(out, "  vertex ", mesh->origin,
					  mesh->vertices + 3 * (size_t) mesh->triangles[3 * t + k]);
		put_text(out, " endloop\nendfacet\n");
	}
	put_text(out, "endsolid mesh\n");
}

/* Binary STL holds only floats, so a mesh that they would visibly damage is written as text. */
static void
write_stl(Output *out, const Mesh *mesh)
{
	static const char header[80] = "Binary STL from pgshape";

	if (loss_in_floats(mesh) > 1e-5)
	{
		write_text_stl(out, mesh);
		return;
	}
	(void) room_for(out, 84 + 50 * (size_t) mesh->triangle_count);
	put(out, header, sizeof(header));
	put(out, &mesh->triangle_count, sizeof(uint32_t));
	for (size_t t = 0; t < mesh->triangle_count; t++)
	{
		Mat3 corners = mesh_corners(mesh, t);
		float normal[3];

		vec3_store(normal, vec3_unit(triangle_normal(&corners)));
		put(out, normal, sizeof(normal));
		for (size_t k = 0; k < 3; k++)
			put_floats(out, mesh, mesh->triangles[3 * t + k]);
		put(out, "\0", 2);
		check_interrupts();
	}
}

Bytes
mesh_write(const Mesh *mesh, const char *format)
{
	static const struct
	{
		const char *name;
		void (*write)(Output *out, const Mesh *mesh);
	} writers[] = {{"stl", write_stl},        {"stl-ascii", write_text_stl},
				   {"ply", write_binary_ply}, {"ply-ascii", write_text_ply},
				   {"obj", write_obj},        {"off", write_off}};
	Output out = {0};

	for (size_t i = 0; i < COUNT_OF(writers); i++)
		if (word_is(format_extension(format), writers[i].name))
		{
			writers[i].write(&out, mesh);
			return (Bytes){(const uint8_t *) out.data, out.size};
		}
	fail_hint(BAD_ARGUMENT, "The formats are stl, ply, obj, off, stl-ascii and ply-ascii.",
			  "cannot write meshes in the format \"%.60s\"", format);
}
