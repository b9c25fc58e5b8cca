/*
 * A triangle mesh, in its file's own units and axes.
 *
 * Stored as: format version, vertex count, triangle count, origin, unit, vertices, triangles.
 */
#pragma once

#include "base/bytes.h"

#define MAX_TRIANGLES 20000000
#define MAX_VERTICES (3 * MAX_TRIANGLES)
#define MAX_COORDINATE 1e18 /* so that a squared distance fits in a float */
#define MAX_UNIT_TEXT 32

#define NO_FACES_HINT "Points and lines are not a surface. Mesh them first, or use cloud_read()."

/*
 * There is at least one triangle, every vertex is used, and no coordinate of the origin or of a
 * vertex is past MAX_COORDINATE. Triangles may have no area, and may be wound either way.
 */
typedef struct Mesh
{
	uint32_t vertex_count;
	uint32_t triangle_count;
	double origin[3];          /* added to each vertex, so that far-off meshes keep their detail */
	const float *vertices;     /* x, y, z of each */
	const uint32_t *triangles; /* three vertex numbers each */
	const char *unit;          /* "" if the file names none */
} Mesh;

/* Copies and checks the arrays, and drops unused vertices. */
Mesh mesh_from_arrays(const double *vertices, size_t vertex_count, const uint32_t *triangles,
					  size_t triangle_count);

/* The same, but the mesh keeps the triangles, and may renumber them in place. */
Mesh mesh_adopting(const double *vertices, size_t vertex_count, uint32_t *triangles,
				   size_t triangle_count);

/* Fails past the limits. */
void mesh_check_counts(size_t vertex_count, size_t triangle_count);

uint32_t largest_index(const uint32_t *triangles, size_t triangle_count);

/* A vertex's coordinate with the origin added. */
static inline double
mesh_coordinate(const Mesh *mesh, size_t vertex, int axis)
{
	return mesh->origin[axis] + mesh->vertices[3 * vertex + axis];
}

Bytes mesh_encode(const Mesh *mesh);

/* For a caller with its own buffer: write_mesh() appends exactly mesh_stored_size() bytes. */
size_t mesh_stored_size(const Mesh *mesh);
void write_mesh(Writer *writer, const Mesh *mesh);

/* The unit of a stored value. */
const char *read_unit(Reader *reader);

/* Validates fully. The result points into the bytes. */
Mesh mesh_decode(Bytes bytes);

/* The counts, origin and unit alone, from the first MESH_HEADER_BYTES of a valid value. */
#define MESH_HEADER_BYTES (40 + MAX_UNIT_TEXT)
Mesh mesh_decode_header(Bytes bytes);
