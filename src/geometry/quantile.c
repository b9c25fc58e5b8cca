#include "geometry/quantile.h"

/* Quickselect on a copy. Values equal to the pivot end the search or are dropped. */
float
quantile(const float *values, size_t count, double share)
{
	ScratchMark mark = scratch_mark();
	float *left = memcpy(scratch_alloc(count, sizeof(float)), values, count * sizeof(float));
	size_t rank = MIN((size_t) (share * (double) count), count - 1);

	for (uint32_t draw = 0x80000000;; draw += 0x9e3779b9)
	{
		float pivot = left[(uint64_t) draw * count >> 32];
		size_t below = 0, up_to = 0, kept = 0;

		for (size_t i = 0; i < count; i++)
		{
			below += left[i] < pivot;
			up_to += !(left[i] > pivot);
		}
		if (below <= rank && rank < up_to)
		{
			scratch_release(mark);
			return pivot;
		}

		bool lower = rank < below;

		for (size_t i = 0; i < count; i++)
		{
			float value = left[i];

			left[kept] = value;
			kept += lower ? value < pivot : value > pivot;
		}
		rank -= lower ? 0 : up_to;
		count = kept;
		check_interrupts();
	}
}
