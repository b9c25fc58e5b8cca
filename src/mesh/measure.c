#include "mesh/measure.h"

#include "mesh/arrays.h"

#define SMALLEST_EDGE 1e-29

bool
triangle_is_visible(const Mat3 *corners)
{
	return triangle_has_area(corners) &&
		   vec3_length(vec3_sub(corners->row[1], corners->row[0])) >= SMALLEST_EDGE;
}

size_t
first_visible_triangle(const Mesh *mesh)
{
	bool has_area = false;

	for (size_t t = 0; t < mesh->triangle_count; t++)
	{
		Mat3 corners = mesh_corners(mesh, t);

		allow_cancel(t);
		if (triangle_is_visible(&corners))
			return t;
		has_area |= triangle_has_area(&corners);
	}
	if (has_area)
		fail_hint(PAST_LIMIT, "Use a smaller unit of length.",
				  "mesh is too small: each triangle has an edge below the limit of %g",
				  SMALLEST_EDGE);
	fail_no_area();
}

void
fail_no_area(void)
{
	fail_hint(BAD_DATA, NO_FACES_HINT,
			  "mesh has no area: the corners of each triangle lie on one line");
}

double
mesh_area(const Mesh *mesh)
{
	double sum = 0;

	for (size_t t = 0; t < mesh->triangle_count; t++)
	{
		Mat3 corners = mesh_corners(mesh, t);

		allow_cancel(t);
		sum += vec3_length(triangle_normal(&corners));
	}
	return sum / 2;
}

void
mesh_extents(const Mesh *mesh, const Mat3 *frame, Vec3 *low, Vec3 *high)
{
	float axes[3][3], least[3], most[3];

	for (int i = 0; i < 3; i++)
		vec3_store(axes[i], frame->row[i]);
	Kernel(point_extents)(mesh->vertices, mesh->vertex_count, axes, least, most);
	*low = vec3_load(least);
	*high = vec3_load(most);
}

void
mesh_bounds(const Mesh *mesh, double bounds[6])
{
	Vec3 corners[2];

	mesh_extents(mesh, &MAT3_IDENTITY, &corners[0], &corners[1]);
	memcpy(bounds, corners, sizeof(corners));
	for (int i = 0; i < 6; i++)
		bounds[i] += mesh->origin[i % 3];
}

Mesh
mesh_subset(const Mesh *mesh, const uint32_t *triangles, uint32_t count, uint32_t *numbers)
{
	size_t corner_count = 3 * (size_t) count;
	uint32_t *corners = scratch_alloc(corner_count, sizeof(uint32_t));
	float *vertices = scratch_alloc(MIN(corner_count, mesh->vertex_count), 3 * sizeof(float));
	Mesh subset = *mesh;

	subset.vertex_count = 0;
	for (size_t i = 0; i < corner_count; i++)
	{
		size_t vertex = mesh->triangles[3 * (size_t) triangles[i / 3] + i % 3];

		allow_cancel(i);
		if (numbers[vertex] == 0)
		{
			memcpy(vertices + 3 * (size_t) subset.vertex_count, mesh->vertices + 3 * vertex,
				   3 * sizeof(float));
			numbers[vertex] = ++subset.vertex_count;
		}
		corners[i] = numbers[vertex] - 1;
	}
	for (size_t i = 0; i < corner_count; i++)
		numbers[mesh->triangles[3 * (size_t) triangles[i / 3] + i % 3]] = 0;
	subset.triangle_count = count;
	subset.vertices = vertices;
	subset.triangles = corners;
	return subset;
}
