#include "mesh/measure.h"

#include "mesh/arrays.h"

#define SMALLEST_EDGE 1e-29

size_t
first_visible_triangle(const Mesh *mesh)
{
	bool has_area = false;

	for (size_t t = 0; t < mesh->triangle_count; t++)
	{
		Mat3 corners = mesh_corners(mesh, t);

		if (t % 65536 == 0)
			check_interrupts();
		if (!triangle_has_area(&corners))
			continue;
		has_area = true;
		if (vec3_length(vec3_sub(corners.row[1], corners.row[0])) >= SMALLEST_EDGE)
			return t;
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

		if (t % 65536 == 0)
			check_interrupts();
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
