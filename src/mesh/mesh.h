/* A triangle mesh, in its file's own units and axes. */
#pragma once

#include "base/bytes.h"

#define MAX_TRIANGLES 20000000

/* There is at least one triangle, every vertex is used, and every coordinate is finite. */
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

Bytes mesh_encode(const Mesh *mesh);

/* Validates fully. The result points into the bytes. */
Mesh mesh_decode(Bytes bytes);
