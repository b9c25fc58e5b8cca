#include "mesh/affine.h"

Affine
affine_scaling(double x, double y, double z)
{
	return (Affine){{{x, 0, 0, 0}, {0, y, 0, 0}, {0, 0, z, 0}}};
}

Affine
affine_from_parts(const double move[3], const double turn[4], const double scale[3])
{
	Vec3 axis = vec3(turn[0], turn[1], turn[2]);
	Mat3 rotation = vec3_dot(axis, axis) == 0 ? MAT3_IDENTITY : mat3_from_quaternion(turn[3], axis);
	Affine map;

	for (int i = 0; i < 3; i++)
	{
		Vec3 row = rotation.row[i];

		memcpy(map.m[i], (double[]){row.x * scale[0], row.y * scale[1], row.z * scale[2], move[i]},
			   sizeof(map.m[i]));
	}
	return map;
}

Affine
affine_product(const Affine *outer, const Affine *inner)
{
	Affine product;

	for (int row = 0; row < 3; row++)
		for (int col = 0; col < 4; col++)
		{
			product.m[row][col] = col == 3 ? outer->m[row][3] : 0;
			for (int k = 0; k < 3; k++)
				product.m[row][col] += outer->m[row][k] * inner->m[k][col];
		}
	return product;
}

Mat3
affine_linear(const Affine *map)
{
	Mat3 linear;

	for (int row = 0; row < 3; row++)
		linear.row[row] = vec3(map->m[row][0], map->m[row][1], map->m[row][2]);
	return linear;
}

static void
place_vertex(MeshBuilder *builder, const Affine *map, const double p[3])
{
	double *vertex = builder_vertex(builder);

	for (int row = 0; row < 3; row++)
		vertex[row] =
			map->m[row][0] * p[0] + map->m[row][1] * p[1] + map->m[row][2] * p[2] + map->m[row][3];
}

/* Comes before the vertices are placed. */
static void
place_triangles(MeshBuilder *builder, const Affine *map, const uint32_t *triangles, size_t count)
{
	uint32_t first = (uint32_t) builder->vertex_count;
	Mat3 linear = affine_linear(map);
	int mirrored = mat3_determinant(&linear) < 0;

	for (const uint32_t *t = triangles; count-- > 0; t += 3)
		builder_triangle(builder, first + t[0], first + t[1 + mirrored], first + t[2 - mirrored]);
	check_interrupts();
}

void
builder_place(MeshBuilder *builder, const MeshBuilder *part, const Affine *map)
{
	builder_grow(builder, part->vertex_count, part->triangle_count);
	place_triangles(builder, map, part->triangles, part->triangle_count);
	for (size_t v = 0; v < part->vertex_count; v++)
		place_vertex(builder, map, part->vertices + 3 * v);
}

bool
affine_keeps_lengths(const Affine *map)
{
	Mat3 linear = affine_linear(map);

	for (int i = 0; i < 3; i++)
		for (int j = 0; j <= i; j++)
			if (fabs(vec3_dot(linear.row[i], linear.row[j]) - (i == j)) > 1e-3)
				return false;
	return true;
}

Mesh
mesh_transform(const Mesh *mesh, const Affine *map)
{
	MeshBuilder builder = builder_open(mesh->vertex_count, mesh->triangle_count);

	place_triangles(&builder, map, mesh->triangles, mesh->triangle_count);
	for (size_t v = 0; v < mesh->vertex_count; v++)
		place_vertex(&builder, map,
					 (double[]){mesh_coordinate(mesh, v, 0), mesh_coordinate(mesh, v, 1),
								mesh_coordinate(mesh, v, 2)});

	Mesh moved = builder_finish(&builder, "mesh");

	moved.unit = affine_keeps_lengths(map) ? mesh->unit : "";
	return moved;
}
