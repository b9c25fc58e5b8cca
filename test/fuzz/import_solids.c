/*
 * Subtraction. Each 12 bytes are a tetrahedron on a small grid, so that flat and flush ones are
 * common. All but the first are taken out of the first, and what is left must be closed.
 */
#include "base/random.h"
#include "base/standalone.h"
#include "importer/solid/subtract.h"
#include "support/meshes.h"

#include <stdlib.h>

#define MAX_SOLIDS 6

typedef struct Solids
{
	MeshBuilder items[MAX_SOLIDS];
	size_t count;
} Solids;

static void
subtract_all(void *arg)
{
	Solids *solids = arg;

	subtract_solids(solids->items, solids->items + 1, solids->count - 1);
}

/* Each edge must be gone along as often one way as the other. */
static bool
is_balanced(const MeshBuilder *mesh)
{
	uint64_t sum = 0;

	for (size_t i = 0; i < 3 * mesh->triangle_count; i++)
	{
		uint64_t from = mesh->triangles[i], to = mesh->triangles[i / 3 * 3 + (i + 1) % 3];

		sum += rng_next(&(Rng){from << 32 | to}) - rng_next(&(Rng){to << 32 | from});
	}
	return sum == 0;
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const uint32_t faces[4][3] = {{0, 2, 1}, {0, 1, 3}, {1, 2, 3}, {0, 3, 2}};
	Solids solids = {.count = MIN(size / 12, MAX_SOLIDS)};
	Failure failure;

	for (size_t i = 0; i < 4 * solids.count; i++, data += 3)
	{
		MeshBuilder *solid = &solids.items[i / 4];

		memcpy(builder_vertex(solid), (double[]){data[0] % 8, data[1] % 8, data[2] % 8},
			   3 * sizeof(double));
		builder_triangle(solid, faces[i % 4][0], faces[i % 4][1], faces[i % 4][2]);
	}
	if (solids.count > 0 && attempt(subtract_all, &solids, &failure) && !is_balanced(solids.items))
		abort();
	standalone_reset();
	return 0;
}
