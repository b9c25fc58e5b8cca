/* Sizes of a mesh and of its triangles, in its own units and axes. */
#pragma once

#include "geometry/space.h"
#include "mesh/mesh.h"

/* Lets a cancel in now and then, in a loop over triangles or vertices. */
static inline void
allow_cancel(size_t index)
{
	if (index % 16384 == 0)
		check_interrupts();
}

static inline Vec3
mesh_origin(const Mesh *mesh)
{
	return vec3(mesh->origin[0], mesh->origin[1], mesh->origin[2]);
}

/* The corners of a triangle, one in each row. */
static inline Mat3
mesh_corners(const Mesh *mesh, size_t triangle)
{
	const uint32_t *index = mesh->triangles + 3 * triangle;

	return (Mat3){{vec3_load(mesh->vertices + 3 * (size_t) index[0]),
				   vec3_load(mesh->vertices + 3 * (size_t) index[1]),
				   vec3_load(mesh->vertices + 3 * (size_t) index[2])}};
}

/* Along the normal, and as long as twice the area. */
static inline Vec3
triangle_normal(const Mat3 *corners)
{
	return vec3_cross(vec3_sub(corners->row[1], corners->row[0]),
					  vec3_sub(corners->row[2], corners->row[0]));
}

static inline bool
triangle_has_area(const Mat3 *corners)
{
	Vec3 normal = triangle_normal(corners);

	return vec3_dot(normal, normal) > 0;
}

/* It has an area, and is large enough to be drawn in floats. */
bool triangle_is_visible(const Mat3 *corners);

/* Fails if there is none: such a mesh cannot be viewed. */
size_t first_visible_triangle(const Mesh *mesh);

__attribute__((noreturn)) void fail_no_area(void);

double mesh_area(const Mesh *mesh);

/* How far the vertices reach along each row of the frame, without the origin. */
void mesh_extents(const Mesh *mesh, const Mat3 *frame, Vec3 *low, Vec3 *high);

/* The least x, y and z, and then the greatest. */
void mesh_bounds(const Mesh *mesh, double bounds[6]);

/*
 * Some of the triangles and the vertices that they use, in scratch memory, with the same origin and
 * unit. `numbers` is work space: a zero for each vertex, before and after.
 */
Mesh mesh_subset(const Mesh *mesh, const uint32_t *triangles, uint32_t count, uint32_t *numbers);
