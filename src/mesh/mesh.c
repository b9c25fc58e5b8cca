#include "mesh/mesh.h"

#include "mesh/arrays.h"

#define FORMAT_VERSION 1

void
mesh_check_counts(size_t vertex_count, size_t triangle_count)
{
	static const char hint[] = "Decimate the mesh, or split it into parts.";

	if (triangle_count > MAX_TRIANGLES)
		fail_hint(PAST_LIMIT, hint, "mesh has more than the limit of %d triangles", MAX_TRIANGLES);
	if (vertex_count > (size_t) MAX_VERTICES)
		fail_hint(PAST_LIMIT, hint, "mesh has more than the limit of %d vertices", MAX_VERTICES);
}

uint32_t
largest_index(const uint32_t *triangles, size_t triangle_count)
{
	return Kernel(largest_of)(triangles, 3 * triangle_count);
}

/* Returns scratch memory: 1 for each vertex that a triangle names. */
static const uint8_t *
used_vertices(const uint32_t *triangles, size_t triangle_count, size_t vertex_count)
{
	uint8_t *used = scratch_zero(vertex_count, 1);

	for (size_t i = 0; i < 3 * triangle_count; i++)
		used[triangles[i]] = 1;
	return used;
}

/* Renumbers the triangles, and returns the vertices that are left, in scratch memory. */
static const double *
drop_unused(const double *vertices, size_t *vertex_count, const uint8_t *used, uint32_t *triangles,
			size_t triangle_count)
{
	uint32_t *number = scratch_alloc(*vertex_count, sizeof(uint32_t));
	double *kept = scratch_alloc(*vertex_count, 3 * sizeof(double));
	size_t count = 0;

	for (size_t v = 0; v < *vertex_count; v++)
		if (used[v])
		{
			memcpy(kept + 3 * count, vertices + 3 * v, 3 * sizeof(double));
			number[v] = (uint32_t) count++;
		}
	for (size_t i = 0; i < 3 * triangle_count; i++)
		triangles[i] = number[triangles[i]];
	*vertex_count = count;
	return kept;
}

static void
check_coordinates(const double *coordinates, size_t count)
{
	if (Kernel(doubles_within)(coordinates, count, MAX_COORDINATE / 2))
		return;
	while (fabs(*coordinates) <= MAX_COORDINATE / 2)
		coordinates++;

	double value = *coordinates;

	if (!isfinite(value))
		fail(BAD_DATA, "mesh has a coordinate that is %s", isnan(value) ? "NaN" : "infinite");
	fail(PAST_LIMIT, "mesh has the coordinate %g, which is past the limit of %g", value,
		 MAX_COORDINATE / 2);
}

/*
 * An axis along which the mesh is far from zero is measured from its nearest vertex. Coordinates
 * that were floats stay exact, since they are then within a factor of two of it (Sterbenz's lemma).
 */
static void
choose_origin(const double *vertices, size_t count, double origin[3])
{
	double low[3], high[3];

	Kernel(point_bounds)(vertices, count, low, high);

	double far = 4 * MAX(MAX(high[0] - low[0], high[1] - low[1]), high[2] - low[2]);

	for (int axis = 0; axis < 3; axis++)
		origin[axis] = low[axis] > far ? low[axis] : high[axis] < -far ? high[axis] : 0;
}

Mesh
mesh_adopting(const double *vertices, size_t vertex_count, uint32_t *triangles,
			  size_t triangle_count)
{
	if (triangle_count == 0)
		fail(BAD_DATA, "mesh has no faces");
	mesh_check_counts(vertex_count, triangle_count);
	if (largest_index(triangles, triangle_count) >= vertex_count)
		fail(BAD_DATA, "mesh has a face that names a vertex past the last of its %zu",
			 vertex_count);
	check_interrupts();

	ScratchMark mark = scratch_mark();
	const uint8_t *used = used_vertices(triangles, triangle_count, vertex_count);

	if (memchr(used, 0, vertex_count))
		vertices = drop_unused(vertices, &vertex_count, used, triangles, triangle_count);
	check_interrupts();

	float *offsets = mem_alloc(vertex_count, 3 * sizeof(float));
	Mesh mesh = {(uint32_t) vertex_count, (uint32_t) triangle_count, {0}, offsets, triangles, ""};

	check_coordinates(vertices, 3 * vertex_count);
	choose_origin(vertices, vertex_count, mesh.origin);
	Kernel(point_offsets)(vertices, vertex_count, mesh.origin, offsets);
	scratch_release(mark);
	return mesh;
}

Mesh
mesh_from_arrays(const double *vertices, size_t vertex_count, const uint32_t *triangles,
				 size_t triangle_count)
{
	return mesh_adopting(vertices, vertex_count,
						 mem_copy(triangles, triangle_count, 3 * sizeof(uint32_t)), triangle_count);
}

size_t
mesh_stored_size(const Mesh *mesh)
{
	size_t size = MESH_HEADER_BYTES - MAX_UNIT_TEXT + ROUND_UP(strlen(mesh->unit) + 1, 4) +
				  12 * ((size_t) mesh->vertex_count + mesh->triangle_count);

	if (size > MAX_VALUE_BYTES)
		fail(PAST_LIMIT, "mesh of %u vertices and %u triangles is larger than the limit of %zu MB",
			 mesh->vertex_count, mesh->triangle_count, MAX_VALUE_BYTES >> 20);
	return size;
}

void
write_mesh(Writer *writer, const Mesh *mesh)
{
	write_u32(writer, FORMAT_VERSION);
	write_u32(writer, mesh->vertex_count);
	write_u32(writer, mesh->triangle_count);
	for (int axis = 0; axis < 3; axis++)
		write_f64(writer, mesh->origin[axis]);
	write_string(writer, mesh->unit);
	write_array(writer, mesh->vertices, mesh->vertex_count, 3 * sizeof(float));
	write_array(writer, mesh->triangles, mesh->triangle_count, 3 * sizeof(uint32_t));
}

Bytes
mesh_encode(const Mesh *mesh)
{
	size_t size = mesh_stored_size(mesh);
	Writer writer = {.data = mem_alloc(size, 1), .capacity = size};

	write_mesh(&writer, mesh);
	return writer_bytes(&writer);
}

const char *
read_unit(Reader *reader)
{
	const char *unit = read_string(reader);
	size_t length = strspn(unit, "abcdefghijklmnopqrstuvwxyz0123456789 .+-");

	if (unit[length] != '\0' || length >= MAX_UNIT_TEXT)
		reader_reject(reader, "its unit is malformed");
	return unit;
}

static Mesh
read_header(Reader *reader)
{
	Mesh mesh = {0};

	mesh.vertex_count = (uint32_t) read_int(reader, 1, MAX_VERTICES);
	mesh.triangle_count = (uint32_t) read_int(reader, 1, MAX_TRIANGLES);
	for (int axis = 0; axis < 3; axis++)
	{
		mesh.origin[axis] = read_f64(reader);
		if (fabs(mesh.origin[axis]) > MAX_COORDINATE)
			reader_reject(reader, "its origin is out of range");
	}
	mesh.unit = read_unit(reader);
	return mesh;
}

Mesh
mesh_decode_header(Bytes bytes)
{
	Reader reader = reader_open(bytes, "mesh", FORMAT_VERSION);

	return read_header(&reader);
}

Mesh
mesh_decode(Bytes bytes)
{
	Reader reader = reader_open(bytes, "mesh", FORMAT_VERSION);
	Mesh mesh = read_header(&reader);
	ScratchMark mark = scratch_mark();

	mesh.vertices = read_array(&reader, mesh.vertex_count, 3 * sizeof(float));
	mesh.triangles = read_array(&reader, mesh.triangle_count, 3 * sizeof(uint32_t));
	reader_close(&reader);
	if (!Kernel(floats_within)(mesh.vertices, 3 * (size_t) mesh.vertex_count,
							   (float) MAX_COORDINATE))
		reader_reject(&reader, "a coordinate is NaN, infinite or out of range");
	if (largest_index(mesh.triangles, mesh.triangle_count) >= mesh.vertex_count)
		reader_reject(&reader, "a triangle names a vertex that is not there");
	if (memchr(used_vertices(mesh.triangles, mesh.triangle_count, mesh.vertex_count), 0,
			   mesh.vertex_count))
		reader_reject(&reader, "a vertex is in no triangle");
	scratch_release(mark);
	return mesh;
}
