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

Mesh
blocks_mesh(const Block *blocks, size_t count, const Mat3 *turn, Rng *rng)
{
	static const int faces[6][4] = {{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4},
									{2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}};
	uint32_t *order = mem_alloc(12 * count, sizeof(uint32_t));
	MeshBuilder builder = {0};

	for (size_t face = 0; face < 6 * count; face++)
		for (size_t start = rng_below(rng, 2); start < 4; start += 2)
			for (size_t k = start; k < start + 3; k++)
				add_corner(&builder, &blocks[face / 6], faces[face % 6][k % 4], turn);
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
