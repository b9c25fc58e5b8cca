/* Collects the vertices and faces of a file, in any order, and makes a mesh of them. */
#pragma once

#include "mesh/mesh.h"

/* A face of more than three corners, held as a fan until all vertices are known. */
typedef struct Fan
{
	uint32_t first_triangle;
	uint32_t corners;
} Fan;

/* Start one with {0}, or with builder_open(). */
typedef struct MeshBuilder
{
	double *vertices;
	size_t vertex_count, vertex_capacity;
	uint32_t *triangles;
	size_t triangle_count, triangle_capacity;
	Fan *fans;
	size_t fan_count, fan_capacity;
	bool vertices_in_scratch, triangles_in_scratch;
	ScratchMark before_vertices;
} MeshBuilder;

/* The face or strip being added. Start one with {0}. */
typedef struct Face
{
	uint32_t corners;
	uint32_t first, last;
} Face;

/*
 * Starts with room for so many in scratch memory, whose pages need no faulting in. The finished
 * mesh then refers to scratch memory, and any that was taken in between is released.
 */
MeshBuilder builder_open(size_t vertices, size_t triangles);

/* Makes room for this many more, or as many as the limits allow. It is never required. */
void builder_reserve(MeshBuilder *builder, size_t vertices, size_t triangles);

/* The same, but fails past the limits. */
void builder_grow(MeshBuilder *builder, size_t vertices, size_t triangles);

/* Notes that the last triangles are one face. */
void builder_keep_fan(MeshBuilder *builder, uint32_t corners);

/* Returns the new vertex's x, y and z, to be filled in. */
static inline double *
builder_vertex(MeshBuilder *builder)
{
	if (builder->vertex_count == builder->vertex_capacity)
		builder_grow(builder, 1, 0);
	return builder->vertices + 3 * builder->vertex_count++;
}

static inline void
builder_triangle(MeshBuilder *builder, uint32_t a, uint32_t b, uint32_t c)
{
	if (builder->triangle_count == builder->triangle_capacity)
		builder_grow(builder, 0, 1);

	uint32_t *triangle = builder->triangles + 3 * builder->triangle_count++;

	triangle[0] = a;
	triangle[1] = b;
	triangle[2] = c;
}

/* The next corner of a polygon or of a triangle fan. */
static inline void
builder_corner(MeshBuilder *builder, Face *face, uint32_t vertex)
{
	if (face->corners == 0)
		face->first = vertex;
	else if (face->corners >= 2)
		builder_triangle(builder, face->first, face->last, vertex);
	face->last = vertex;
	face->corners++;
}

/* Ends a polygon, which may be concave. One of fewer than three corners adds nothing. */
static inline void
builder_close(MeshBuilder *builder, const Face *face)
{
	if (face->corners > 3)
		builder_keep_fan(builder, face->corners);
}

/* The next vertex of a triangle strip. Triangles that only stitch two strips are left out. */
void builder_strip(MeshBuilder *builder, Face *strip, uint32_t vertex);

/* Fails unless every face names vertices that are there, and then cuts up concave faces. */
void builder_triangulate(MeshBuilder *builder, const char *format);

/* Uses up the builder, and fails if the mesh has no area. `format` names the file's format in
 * messages. */
Mesh builder_finish(MeshBuilder *builder, const char *format);
