#include "mesh/measure.h"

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
mesh_bounds(const Mesh *mesh, double bounds[6])
{
	float low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};

	for (size_t v = 0; v < mesh->vertex_count; v++)
		for (int axis = 0; axis < 3; axis++)
		{
			low[axis] = MIN(low[axis], mesh->vertices[3 * v + axis]);
			high[axis] = MAX(high[axis], mesh->vertices[3 * v + axis]);
		}
	for (int axis = 0; axis < 3; axis++)
	{
		bounds[axis] = mesh->origin[axis] + low[axis];
		bounds[3 + axis] = mesh->origin[axis] + high[axis];
	}
}
