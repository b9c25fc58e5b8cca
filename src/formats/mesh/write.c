#include "formats/mesh/files.h"

#include "formats/mesh/writers.h"
#include "mesh/measure.h"

/* The most that floats may move a vertex in a binary STL file, as a share of the mesh's reach. */
#define MAX_STL_LOSS 1e-5

static inline void
put_point(Output *out, const char *prefix, const double origin[3], const float offsets[3])
{
	put_text(out, prefix);
	for (int axis = 0; axis < 3; axis++)
	{
		put_coordinate(out, origin[axis], offsets[axis]);
		put(out, axis < 2 ? " " : "\n", 1);
	}
}

/* OBJ marks its rows with letters, and numbers vertices from 1. */
static void
put_rows(Output *out, const Mesh *mesh, bool obj)
{
	output_expect(out, 40 * (size_t) mesh->vertex_count + 26 * (size_t) mesh->triangle_count);
	for (size_t v = 0; v < mesh->vertex_count; v++)
	{
		allow_cancel(v);
		if (obj)
			put_text(out, "v ");
		put_point(out, "", mesh->origin, mesh->vertices + 3 * v);
	}
	for (size_t t = 0; t < mesh->triangle_count; t++)
	{
		allow_cancel(t);
		put(out, obj ? "f" : "3", 1);
		for (size_t k = 0; k < 3; k++)
		{
			put_text(out, " ");
			put_count(out, mesh->triangles[3 * t + k] + obj);
		}
		put_text(out, "\n");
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

	output_expect(out, 240 * (size_t) mesh->triangle_count);
	put_text(out, "solid mesh\n");
	for (size_t t = 0; t < mesh->triangle_count; t++)
	{
		Mat3 corners = mesh_corners(mesh, t);
		float normal[3];

		allow_cancel(t);
		vec3_store(normal, vec3_unit(triangle_normal(&corners)));
		put_point(out, "facet normal ", (const double[3]){0}, normal);
		put_text(out, " outer loop\n");
		for (size_t k = 0; k < 3; k++)
		{
			size_t vertex = mesh->triangles[3 * t + k], start = out->size;
			char *at = room_for(out, lines[vertex].size);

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

	if (loss_in_floats(mesh) > MAX_STL_LOSS)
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
		allow_cancel(t);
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
				   {"obj", write_obj},        {"off", write_off},
				   {"glb", write_glb},        {"3mf", write_3mf}};
	const char *writer = format_to_write(HOLDS_MESH, name);
	Output out = {0};

	for (size_t i = 0; i < COUNT_OF(writers); i++)
		if (strcmp(writer, writers[i].name) == 0)
			writers[i].write(&out, mesh);
	return output_bytes(&out);
}
