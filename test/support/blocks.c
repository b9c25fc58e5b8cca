#include "support/blocks.h"

#include "mesh/builder.h"

double
block_volume(const Block *block)
{
	return (block->high[0] - block->low[0]) * (block->high[1] - block->low[1]) *
		   (block->high[2] - block->low[2]);
}

static void
add_corner(MeshBuilder *builder, const Block *block, int corner, const Mat3 *turn)
{
	Vec3 point = mat3_apply(turn, vec3(corner & 1 ? block->high[0] : block->low[0],
									   corner & 2 ? block->high[1] : block->low[1],
									   corner & 4 ? block->high[2] : block->low[2]));

	memcpy(builder_vertex(builder), &point, sizeof(point));
}

/* Three vertices for each triangle, wound outwards. */
static MeshBuilder
block_corners(const Block *blocks, size_t count, const Mat3 *turn, Rng *rng)
{
	static const int faces[6][4] = {{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4},
									{2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}};
	MeshBuilder builder = {0};

	for (size_t face = 0; face < 6 * count; face++)
		for (size_t start = rng_below(rng, 2); start < 4; start += 2)
			for (size_t k = start; k < start + 3; k++)
				add_corner(&builder, &blocks[face / 6], faces[face % 6][k % 4], turn);
	return builder;
}

Mesh
blocks_in_order(const Block *blocks, size_t count, const Mat3 *turn, Rng *rng)
{
	MeshBuilder builder = block_corners(blocks, count, turn, rng);

	for (uint32_t t = 0; t < 12 * count; t++)
		builder_triangle(&builder, 3 * t, 3 * t + 1, 3 * t + 2);
	return builder_finish(&builder, "blocks");
}

Mesh
blocks_mesh(const Block *blocks, size_t count, const Mat3 *turn, Rng *rng)
{
	uint32_t *order = mem_alloc(12 * count, sizeof(uint32_t));
	MeshBuilder builder = block_corners(blocks, count, turn, rng);

	for (uint32_t t = 0; t < 12 * count; t++)
		order[t] = 3 * t;
	rng_shuffle(rng, order, 12 * count);
	for (size_t t = 0; t < 12 * count; t++)
	{
		uint32_t flip = (uint32_t) rng_below(rng, 2);

		builder_triangle(&builder, order[t], order[t] + 1 + flip, order[t] + 2 - flip);
	}
	mem_free(order);
	return builder_finish(&builder, "blocks");
}

static void
add_mesh(MeshBuilder *builder, const Mesh *mesh)
{
	uint32_t first = (uint32_t) builder->vertex_count;

	for (size_t v = 0; v < mesh->vertex_count; v++)
	{
		double *vertex = builder_vertex(builder);

		for (int axis = 0; axis < 3; axis++)
			vertex[axis] = mesh_coordinate(mesh, v, axis);
	}
	for (const uint32_t *t = mesh->triangles;
		 t < mesh->triangles + 3 * (size_t) mesh->triangle_count; t += 3)
		builder_triangle(builder, first + t[0], first + t[1], first + t[2]);
}

Mesh
joined_mesh(const Mesh *first, const Mesh *second)
{
	MeshBuilder builder = {0};

	add_mesh(&builder, first);
	add_mesh(&builder, second);
	return builder_finish(&builder, "joined");
}
