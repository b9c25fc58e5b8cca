#include "formats/mesh/files.h"

#include "formats/text/decimal.h"
#include "mesh/measure.h"

#define MAX_FILE_BYTES ((size_t) 1000 << 20) /* a bytea holds 1 GB */
#define MAX_LINE (16 + 3 * DECIMAL_ROOM)
#define ROWS_BETWEEN_PAUSES 4096

/* A file may be twice the size of a stored value, so it does not go through a Writer. */
typedef struct Output
{
	char *data;
	size_t size, capacity;
} Output;

static void
grow(Output *out, size_t size)
{
	if (out->size + size > MAX_FILE_BYTES)
		fail_hint(PAST_LIMIT, "Binary PLY is the most compact format.",
				  "file would be larger than the limit of %zu MB", MAX_FILE_BYTES >> 20);
	out->data = mem_grow(out->data, &out->capacity, out->size + size, 1);
	out->capacity = MIN(out->capacity, MAX_FILE_BYTES);
}

static inline char *
room_for(Output *out, size_t size)
{
	if (out->size + size > out->capacity)
		grow(out, size);
	return out->data + out->size;
}

/* Room that is not used costs nothing, and growing costs a copy. */
static void
expect(Output *out, size_t size)
{
	(void) room_for(out, MIN(size + MAX_LINE, MAX_FILE_BYTES - out->size));
}

static inline void
pause_at(size_t row)
{
	if (row % ROWS_BETWEEN_PAUSES == 0)
		check_interrupts();
}

static inline void
put(Output *out, const void *data, size_t size)
{
	memcpy(room_for(out, size), data, size);
	out->size += size;
}

static inline void
put_text(Output *out, const char *text)
{
	put(out, text, strlen(text));
}

static void
put_count(Output *out, uint32_t count)
{
	char *end = print_count(room_for(out, DECIMAL_ROOM), count);

	out->size = (size_t) (end - out->data);
}

static inline void
put_point(Output *out, const char *prefix, const double origin[3], const float offsets[3])
{
	char *at = mempcpy(room_for(out, MAX_LINE), prefix, strlen(prefix));

	for (int axis = 0; axis < 3; axis++)
	{
		at = print_coordinate(at, origin[axis], offsets[axis]);
		*at++ = axis < 2 ? ' ' : '\n';
	}
	out->size = (size_t) (at - out->data);
}

/* OBJ marks its rows with letters, and numbers vertices from 1. */
static void
put_rows(Output *out, const Mesh *mesh, bool obj)
{
	expect(out, 40 * (size_t) mesh->vertex_count + 26 * (size_t) mesh->triangle_count);
	for (size_t v = 0; v < mesh->vertex_count; v++)
	{
		pause_at(v);
		if (obj)
			put_text(out, "v ");
		put_point(out, "", mesh->origin, mesh->vertices + 3 * v);
	}
	for (size_t t = 0; t < mesh->triangle_count; t++)
	{
		char *at = room_for(out, MAX_LINE);

		pause_at(t);
		*at++ = obj ? 'f' : '3';
		for (size_t k = 0; k < 3; k++)
		{
			*at = ' ';
			at = print_count(at + 1, mesh->triangles[3 * t + k] + obj);
		}
		*at++ = '\n';
		out->size = (size_t) (at - out->data);
	}
}

static void
write_obj(Output *out, const Mesh *mesh)
{
	put_rows(out, mesh, true);
}

static void
write_off(Output *out, const Mesh *mesh)
{
	put_text(out, "OFF\n");
	put_count(out, mesh->vertex_count);
	put_text(out, " ");
	put_count(out, mesh->triangle_count);
	put_text(out, " 0\n");
	put_rows(out, mesh, false);
}

/* The most that rounding a coordinate to a float would move it, over the largest offset. */
static double
loss_in_floats(const Mesh *mesh)
{
	double loss = 0, reach = 0;

	if (mesh->origin[0] == 0 && mesh->origin[1] == 0 && mesh->origin[2] == 0)
		return 0;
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
	put_count(out, mesh->vertex_count);
	for (int axis = 0; axis < 3; axis++)
	{
		put_text(out, doubles ? "\nproperty double " : "\nproperty float ");
		put(out, &"xyz"[axis], 1);
	}
	put_text(out, "\nelement face ");
	put_count(out, mesh->triangle_count);
	put_text(out, "\nproperty list uchar int vertex_indices\nend_header\n");
}

static void
write_text_ply(Output *out, const Mesh *mesh)
{
	put_ply_header(out, mesh, "ascii", loss_in_floats(mesh) > 0);
	put_rows(out, mesh, false);
}

static inline void
put_floats(Output *out, const Mesh *mesh, size_t vertex)
{
	char *at = room_for(out, 3 * sizeof(float));

	for (int axis = 0; axis < 3; axis++)
		at = mempcpy(at, &(float){(float) mesh_coordinate(mesh, vertex, axis)}, sizeof(float));
	out->size += 3 * sizeof(float);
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

/* A vertex is in about six facets, so its line is printed once, and then copied. */
static void
write_text_stl(Output *out, const Mesh *mesh)
{
	ScratchMark mark = scratch_mark();
	struct Line
	{
		uint32_t start, size;
	} *lines = scratch_zero(mesh->vertex_count, sizeof(*lines));

	expect(out, 240 * (size_t) mesh->triangle_count);
	put_text(out, "solid mesh\n");
	for (size_t t = 0; t < mesh->triangle_count; t++)
	{
		Mat3 corners = mesh_corners(mesh, t);
		float normal[3];

		pause_at(t);
		vec3_store(normal, vec3_unit(triangle_normal(&corners)));
		put_point(out, "facet normal ", (const double[3]){0}, normal);
		put_text(out, " outer loop\n");
		for (size_t k = 0; k < 3; k++)
		{
			size_t vertex = mesh->triangles[3 * t + k], start = out->size;
			char *at = room_for(out, MAX_LINE);

			memcpy(at, out->data + lines[vertex].start, lines[vertex].size);
			out->size += lines[vertex].size;
			if (out->size == start)
				put_point(out, "  vertex ", mesh->origin, mesh->vertices + 3 * vertex);
			lines[vertex] = (struct Line){(uint32_t) start, (uint32_t) (out->size - start)};
		}
		put_text(out, " endloop\nendfacet\n");
	}
	put_text(out, "endsolid mesh\n");
	scratch_release(mark);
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
		pause_at(t);
	}
}

Bytes
mesh_write(const Mesh *mesh, const char *name)
{
	static const struct
	{
		const char *name;
		void (*write)(Output *out, const Mesh *mesh);
	} writers[] = {{"stl", write_stl},        {"stl-ascii", write_text_stl},
				   {"ply", write_binary_ply}, {"ply-ascii", write_text_ply},
				   {"obj", write_obj},        {"off", write_off}};
	const char *writer = format_to_write(HOLDS_MESH, name);
	Output out = {0};

	for (size_t i = 0; i < COUNT_OF(writers); i++)
		if (strcmp(writer, writers[i].name) == 0)
			writers[i].write(&out, mesh);
	return (Bytes){(const uint8_t *) out.data, out.size};
}
