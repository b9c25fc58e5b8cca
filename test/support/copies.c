#include "support/copies.h"

#include "mesh/measure.h"
#include "mesh/pose.h"

Mesh
moved_copy(const Mesh *mesh, double scale, Rng *rng)
{
	ScratchMark mark = scratch_mark();
	Vec3 *vertices = scratch_alloc(mesh->vertex_count, sizeof(Vec3));
	Mat3 turn = mat3_random_rotation(rng);
	double radius = pose_from_bounds(mesh).radius, unit = 2e-6 * radius * fabs(scale);
	Vec3 shift = vec3_scale(mat3_random_rotation(rng).row[0], 2 * radius);

	for (size_t v = 0; v < mesh->vertex_count; v++)
	{
		Vec3 p = vec3_add(mat3_apply(&turn, vec3_load(mesh->vertices + 3 * v)), shift);

		p = vec3_scale(p, scale / unit);
		vertices[v] = vec3_scale(vec3(round(p.x), round(p.y), round(p.z)), unit);
	}

	Mesh copy = mesh_from_arrays((double *) vertices, mesh->vertex_count, mesh->triangles,
								 mesh->triangle_count);

	scratch_release(mark);
	return copy;
}

Mesh
retessellated_copy(const Mesh *mesh, Rng *rng)
{
	ScratchMark mark = scratch_mark();
	Mat3 *soup = scratch_alloc(2 * (size_t) mesh->triangle_count, sizeof(Mat3));
	uint32_t *indices = scratch_alloc(6 * (size_t) mesh->triangle_count, sizeof(uint32_t));
	size_t count = 0;

	for (size_t t = mesh->triangle_count; t-- > 0;)
	{
		Mat3 corners = mesh_corners(mesh, t);
		double share = rng_uniform(rng);

		if (share < 0.5)
		{
			Vec3 cut = vec3_mix(corners.row[1], share, corners.row[2], 1 - share);

			soup[count++] = (Mat3){{corners.row[0], cut, corners.row[1]}};
			corners.row[1] = cut;
		}
		soup[count++] = corners;
	}
	for (uint32_t i = 0; i < 3 * count; i++)
		indices[i] = i;

	Mesh copy = mesh_from_arrays((double *) soup, 3 * count, indices, count);

	scratch_release(mark);
	return copy;
}

Mesh
decimated_copy(const Mesh *mesh, int cells)
{
	ScratchMark mark = scratch_mark();
	Pose pose = pose_from_bounds(mesh);
	size_t side = cells + 1, count = 0;
	uint32_t *chosen = scratch_zero(side * side * side, sizeof(uint32_t));
	uint32_t *triangles = scratch_alloc(mesh->triangle_count, sizeof(uint32_t[3]));
	Vec3 *vertices = scratch_alloc(mesh->vertex_count, sizeof(Vec3));

	for (size_t t = 0; t < mesh->triangle_count; t++)
	{
		uint32_t *corner = triangles + 3 * count;

		for (int c = 0; c < 3; c++)
		{
			uint32_t v = mesh->triangles[3 * t + c];
			const float *p = mesh->vertices + 3 * (size_t) v;
			size_t cell = 0;

			for (int axis = 0; axis < 3; axis++)
				cell = cell * side +
					   (size_t) (((p[axis] - pose.centre[axis]) / pose.radius + 1.003) * cells / 2);
			if (!chosen[cell])
				chosen[cell] = v + 1;
			vertices[v] = vec3_load(p);
			corner[c] = chosen[cell] - 1;
		}
		count += corner[0] != corner[1] && corner[1] != corner[2] && corner[2] != corner[0];
	}

	Mesh copy = mesh_from_arrays((double *) vertices, mesh->vertex_count, triangles, count);

	scratch_release(mark);
	return copy;
}
