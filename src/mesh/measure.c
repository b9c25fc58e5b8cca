#include "mesh/measure.h"

double
triangle_cross(const Mesh *mesh, size_t triangle, double normal[3])
{
	const uint32_t *corners = mesh->triangles + 3 * triangle;
	double u[3], v[3];

	for (int axis = 0; axis < 3; axis++)
	{
		double first = mesh->vertices[3 * (size_t) corners[0] + axis];

		u[axis] = mesh->vertices[3 * (size_t) corners[1] + axis] - first;
		v[axis] = mesh->vertices[3 * (size_t) corners[2] + axis] - first;
	}
	for (int axis = 0; axis < 3; axis++)
		normal[axis] =
			u[(axis + 1) % 3] * v[(axis + 2) % 3] - u[(axis + 2) % 3] * v[(axis + 1) % 3];
	return sqrt(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]);
}

double
mesh_area(const Mesh *mesh)
{
	double sum = 0, normal[3];

	for (size_t t = 0; t < mesh->triangle_count; t++)
	{
		if (t % 65536 == 0)
			check_interrupts();
		sum += triangle_cross(mesh, t, normal);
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

static bool
mirrors(const Affine *map)
{
	double determinant = 0;

	for (int col = 0; col < 3; col++)
		determinant += map->m[0][col] * (map->m[1][(col + 1) % 3] * map->m[2][(col + 2) % 3] -
										 map->m[1][(col + 2) % 3] * map->m[2][(col + 1) % 3]);
	return determinant < 0;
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
	int mirrored = mirrors(map);

	for (const uint32_t *t = triangles; t < triangles + 3 * count; t += 3)
		builder_triangle(builder, first + t[0], first + t[1 + mirrored], first + t[2 - mirrored]);
	check_interrupts();
}

void
builder_place(MeshBuilder *builder, const MeshBuilder *part, const Affine *map)
{
	builder_grow(builder, part->vertex_count, part->triangle_count);
	if (part->triangle_count > 0)
		place_triangles(builder, map, part->triangles, part->triangle_count);
	for (size_t v = 0; v < part->vertex_count; v++)
		place_vertex(builder, map, part->vertices + 3 * v);
}

Mesh
mesh_transform(const Mesh *mesh, const Affine *map)
{
	MeshBuilder builder = {0};

	builder_reserve(&builder, mesh->vertex_count, mesh->triangle_count);
	place_triangles(&builder, map, mesh->triangles, mesh->triangle_count);
	for (size_t v = 0; v < mesh->vertex_count; v++)
		place_vertex(&builder, map,
					 (double[]){mesh_coordinate(mesh, v, 0), mesh_coordinate(mesh, v, 1),
								mesh_coordinate(mesh, v, 2)});

	Mesh moved = builder_finish(&builder, "mesh");

	moved.unit = mesh->unit;
	return moved;
}
