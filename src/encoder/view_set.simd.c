#include "encoder/view_set.h"

#include "base/simd.h"

#define STEP ((ptrdiff_t) 2 * LANES)
#define STEPS (VIEW_DIMS / STEP)

void
Kernel(match_views)(const OpenSet *left, const OpenSet *right)
{
	for (int i = 0; i < left->count; i++)
	{
		float scale = left->scales[i], nearest = left->nearest[i];
		vi view[STEPS];

		UNROLLED_FOR(ptrdiff_t k = 0; k < STEPS; k++)
			view[k] = vi_load_bytes(left->views[i] + k * STEP);
		for (int j = 0; j < right->count; j++)
		{
			vi sums = {0};

			UNROLLED_FOR(ptrdiff_t k = 0; k < STEPS; k++)
				sums = vi_dot16(sums, view[k], vi_load_bytes(right->views[j] + k * STEP));

			float cosine = (float) vi_sum(sums) * (scale * right->scales[j]);

			nearest = MAX(nearest, cosine);
			right->nearest[j] = MAX(right->nearest[j], cosine);
		}
		left->nearest[i] = nearest;
	}
}
