#include "feature/feature.h"

#define MAX_DESCRIPTOR_NUMBERS ((size_t) 1 << 28)

Matrix
descriptor_rows(size_t count, int dim)
{
	if (count * dim > MAX_DESCRIPTOR_NUMBERS)
		fail_hint(PAST_LIMIT, "Use a smaller \"size\", a larger \"step\" or a higher threshold.",
				  "a view has %zu keypoints, and at most %zu can be described", count,
				  MAX_DESCRIPTOR_NUMBERS / dim);
	return (Matrix){count, dim, scratch_alloc(count * dim + 32, sizeof(float))};
}
