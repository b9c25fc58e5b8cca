/* Aligning and comparing a few triangles of any size and shape ends, with finite results. */
#include <stdlib.h>

#include "base/standalone.h"
#include "match/align.h"
#include "match/diff.h"
#include "support/meshes.h"

#define MAX_CORNERS 18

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
	Mesh a = mesh_from_bytes((Bytes){input->data + 1, half}, MAX_CORNERS),
		 b = mesh_from_bytes((Bytes){input->data + 1 + half, half}, MAX_CORNERS);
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
