#include "mesh/spread.h"

/* Over a triangle, the mean of p p' is (a a' + b b' + c c' + s s') / 12, with s = a + b + c. */
Spread
surface_spread(const Mesh *mesh)
{
	Vec3 origin = mesh_corners(mesh, first_visible_triangle(mesh)).row[0], mean = {0};
	Mat3 squares = {0};
	double total = 0;

	for (size_t t = 0; t < mesh->triangle_count; t++)
	{
		Mat3 corners = mesh_corners(mesh, t);
		double weight = vec3_length(triangle_normal(&corners));
		Vec3 sum = {0};

		allow_cancel(t);
		for (int c = 0; c < 3; c++)
		{
			Vec3 corner = vec3_sub(corners.row[c], origin);

			sum = vec3_add(sum, corner);
			mat3_add_square(&squares, corner, weight);
		}
		mat3_add_square(&squares, sum, weight);
		mean = vec3_step(mean, sum, weight);
		total += weight;
	}
	mean = vec3_scale(mean, 1 / (3 * total));
	for (int i = 0; i < 3; i++)
		squares.row[i] = vec3_scale(squares.row[i], 1 / (12 * total));
	mat3_add_square(&squares, mean, -1);

	Spread spread = {.centroid = vec3_add(origin, mean)};

	spread.axes = mat3_eigenvectors(&squares, spread.variances);
	return spread;
}

Vec3
farthest_offset(const Mesh *mesh, Vec3 centre, Vec3 axis)
{
	Vec3 farthest = {0};
	double longest = 0;

	for (size_t t = 0; t < mesh->triangle_count; t++)
	{
		Mat3 corners = mesh_corners(mesh, t);

		allow_cancel(t);
		for (int c = 0; c < 3; c++)
		{
			Vec3 offset = vec3_reject(vec3_sub(corners.row[c], centre), axis);

			if (vec3_dot(offset, offset) > longest && triangle_has_area(&corners))
			{
				farthest = offset;
				longest = vec3_dot(offset, offset);
			}
		}
	}
	return farthest;
}
