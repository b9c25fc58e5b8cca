#include "match/compare.h"

#include "match/whole.h"
#include "mesh/strays.h"

/* The deviation of faceting. */
#define NEGLIGIBLE 2e-4

/* How much better a reflection must fit. */
#define MIRROR_ADVANTAGE 1.5

Comparison
mesh_compare(const Mesh *first, const Mesh *second)
{
	ScratchMark mark = scratch_mark();
	Mesh shapes[2] = {mesh_without_strays(first), mesh_without_strays(second)};
	Whole *a = whole_create(&shapes[0]), *b = whole_create(&shapes[1]);
	WholeFit best = whole_fit(a, b, false);

	if (best.deviation > NEGLIGIBLE)
	{
		WholeFit reflected = whole_fit(a, b, true);

		if (MIRROR_ADVANTAGE * reflected.deviation + NEGLIGIBLE < best.deviation)
			best = reflected;
	}
	whole_free(a);
	whole_free(b);
	scratch_release(mark);
	return (Comparison){best.deviation, best.motion.scale, motion_mirrors(&best.motion)};
}
