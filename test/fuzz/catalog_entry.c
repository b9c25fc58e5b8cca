/* Any bytes can be put in a catalog's columns. Whatever is accepted can be scored. */
#include <stdlib.h>

#include "base/standalone.h"
#include "catalog/box_index.h"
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
	if (!isfinite(containment_cost(&piece, counts, grain, INFINITY)))
		abort();
}

static void
compare_with_itself(void *sketch, uint32_t box)
{
	const Invariants *own = ((const Sketch *) sketch)->invariants;

	(void) could_be_copy(own, own, likeliest_growth(own, own));
}

static void
as_sketch(void *bytes)
{
	Sketch sketch = sketch_decode(*(Bytes *) bytes);

	for (int body = 0; body < sketch.body_count; body++)
		if (!isfinite(extent_gap(sketch.extent, sketch.bodies[body])))
			abort();
	score(&sketch.counts, COARSE);

	float box[2][INVARIANTS];

	copy_box(sketch.invariants, box[0], box[1]);

	BoxIndex *index = box_index_create(&(Matrix){1, 2 * INVARIANTS, box[0]});

	box_index_admit(index, 0);
	box_index_search(index, &(BoxQuery){.visit = compare_with_itself, .arg = &sketch});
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
