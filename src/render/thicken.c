#include "render/thicken.h"

#include "geometry/facet.h"
#include "mesh/measure.h"
#include "mesh/spread.h"

/* In radii of the mesh: 8 pixels of a view that is 128 across. */
#define LEAST_WIDTH 0.125

/* Stretches a triangle about its centroid, along a unit vector in its plane. */
static void
stretch_to(Mat3 *corners, Vec3 direction, double least)
{
	Vec3 along = mat3_apply(corners, direction);
	double width = fmax(fmax(along.x, along.y), along.z) - fmin(fmin(along.x, along.y), along.z);
	double middle = (along.x + along.y + along.z) / 3;

	for (int k = 0; k < 3 && width > 0 && width < least; k++)
	{
		double offset = CLAMP((vec3_dot(corners->row[k], direction) - middle) / width, -1, 1);

		corners->row[k] = vec3_step(corners->row[k], direction, offset * (least - width));
	}
}

Mesh
mesh_thickened(const Mesh *mesh)
{
	Vec3 centre = surface_spread(mesh).centroid;
	double least = LEAST_WIDTH * vec3_length(farthest_offset(mesh, centre, (Vec3){0}));
	float *vertices = scratch_alloc(mesh->triangle_count, 9 * sizeof(float));
	uint32_t *triangles = scratch_alloc(mesh->triangle_count, 3 * sizeof(uint32_t));
	Mesh thick = *mesh;
	uint32_t count = 0;

	for (size_t t = 0; t < mesh->triangle_count; t++)
	{
		Mat3 corners = mesh_corners(mesh, t);

		allow_cancel(t);
		if (!triangle_has_area(&corners))
			continue;

		Mat3 frame = facet_of(corners).axes;

		stretch_to(&corners, frame.row[0], least);
		stretch_to(&corners, frame.row[1], least);
		for (int k = 0; k < 3; k++, count++)
		{
			vec3_store(vertices + 3 * (size_t) count, corners.row[k]);
			triangles[count] = count;
		}
	}
	thick.vertex_count = count;
	thick.triangle_count = count / 3;
	thick.vertices = vertices;
	thick.triangles = triangles;
	return thick;
}
