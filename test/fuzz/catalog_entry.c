/* Any bytes can be put in a catalog's columns. Whatever is accepted can be scored. */
#include <stdlib.h>

#include "base/standalone.h"
#include "catalog/entry.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The counts serve as a piece of themselves, at another size. */
static void
score(const PairCounts *counts, Grain grain)
{
	PieceCounts piece = {*counts, {counts->tables[ANGLES].levels, counts->tables[GAPS].levels}};

	piece.least.tables[ANGLES].first_row += counts->pair_level % 64;
	piece.least.tables[GAPS].first_row -= counts->pair_level % 512;
	piece.is_scan = counts->pair_level % 2;
	if (!isfinite(containment_cost(&piece, counts, grain)))
		abort();
}

static void
as_sketch(void *bytes)
{
	Sketch sketch = sketch_decode(*(Bytes *) bytes);

	for (int body = 0; body < sketch.body_count; body++)
		if (!isfinite(extent_gap(sketch.extent, sketch.bodies[body], 0)))
			abort();
	score(&sketch.counts, COARSE);
}

static void
as_details(void *bytes)
{
	Details details = details_decode(*(Bytes *) bytes);

	score(&details.counts, FINE);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	Bytes bytes = {mem_copy(data, size, 1), size};
	Failure failure;

	(void) attempt(as_sketch, &bytes, &failure);
	(void) attempt(as_details, &bytes, &failure);
	standalone_reset();
	return 0;
}
