/* Aligning and comparing a few triangles of any size and shape ends, with finite results. */
#include <stdlib.h>

#include "base/standalone.h"
#include "match/align.h"
#include "match/diff.h"

#define MAX_CORNERS 18

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Each coordinate is a small whole number and a power of two. */
static Mesh
mesh_from_bytes(const uint8_t *data, size_t size)
{
	double coordinates[3 * MAX_CORNERS];
	uint32_t corners[MAX_CORNERS];
	size_t count = MIN(size / 6, MAX_CORNERS);

	for (size_t i = 0; i < 3 * count; i++)
		coordinates[i] = ldexp((int8_t) data[2 * i], (int8_t) data[2 * i + 1] / 2 - 12);
	for (uint32_t i = 0; i < count; i++)
		corners[i] = i;
	return mesh_from_arrays(coordinates, count, corners, count / 3);
}

static void
require_finite(const Motion *motion, double measure)
{
	if (!isfinite(mat3_determinant(&motion->turn) + vec3_length(motion->shift) + motion->scale +
				  measure))
		abort();
}

static void
match(void *arg)
{
	const Bytes *input = arg;
	size_t half = input->size / 2;
	Mesh a = mesh_from_bytes(input->data + 1, half),
		 b = mesh_from_bytes(input->data + 1 + half, half);
	Settings settings = {0};

	if (input->data[0] & 1)
	{
		Diff diff = mesh_diff(&a, &b, &settings);

		require_finite(&diff.motion, diff.largest + diff.unchanged);
		return;
	}
	settings_suggest(&settings, "effort=1 mirror=true");

	Alignment found = align_mesh(&a, &b, &settings);

	require_finite(&found.motion, found.overlap + found.tolerance);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	if (size > 0)
		attempt(match, &(Bytes){data, size - 1}, &(Failure){0});
	standalone_reset();
	return 0;
}
