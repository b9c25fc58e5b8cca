#include "mesh/blocks.h"

size_t
fill_chunk(const Mesh *mesh, const float centre[3], float radius, size_t first,
		   TriangleBlock *blocks)
{
	size_t count = MIN(mesh->triangle_count - first, CHUNK_TRIANGLES);
	size_t block_count = blocks_needed(count);
	const uint32_t *index = mesh->triangles + 3 * first;
	float scale = 1 / radius;

	check_interrupts();
	memset(&blocks[block_count - 1], 0, sizeof(TriangleBlock));
	for (size_t t = 0; t < count; t++)
		for (int corner = 0; corner < 3; corner++)
		{
			const float *vertex = mesh->vertices + 3 * (size_t) *index++;

			for (int axis = 0; axis < 3; axis++)
				blocks[t / BLOCK_TRIANGLES].corner[corner][axis][t % BLOCK_TRIANGLES] =
					vertex[axis];
		}
	for (size_t b = 0; b < block_count; b++)
		for (int row = 0; row < 9; row++)
		{
			float *values = blocks[b].corner[row / 3][row % 3], middle = centre[row % 3];

			/* The bound keeps products finite where a triangle with no area lies far outside. */
			for (int lane = 0; lane < BLOCK_TRIANGLES; lane++)
				values[lane] = CLAMP((values[lane] - middle) * scale, -1e3F, 1e3F);
		}
	return block_count;
}
