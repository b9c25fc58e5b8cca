#include "geometry/farthest.h"

#include "base/simd.h"

/* In each lane, the largest value so far and the number of its point. */
typedef struct Record
{
	vf value;
	vi number;
} Record;

SIMD_INLINE void
keep_larger(Record *record, vf value, vi number)
{
	record->number = vi_select(value > record->value, number, record->number);
	record->value = vf_max(value, record->value);
}

SIMD_INLINE int32_t
first_largest(Record record)
{
	int32_t first = INT32_MAX;

	for (uint32_t lanes = vi_bits(record.value == vf_largest(record.value)); lanes;
		 lanes &= lanes - 1)
		first = MIN(first, record.number[__builtin_ctz(lanes)]);
	return first;
}

void
Kernel(farthest_points)(const Points *points, const float axes[3][3], int32_t ends[3][2])
{
	for (int i = 0; i < 3; i++)
	{
		Record back = {vf_set(-INFINITY)}, forward = back;
		vi number = vi_iota();

		for (size_t first = 0; first < points->count; first += LANES, number += LANES)
		{
			const PointBlock *block = &points->blocks[first / BLOCK_POINTS];
			size_t place = first % BLOCK_POINTS;
			vf along = axes[i][0] * vf_load(block->x + place) +
					   axes[i][1] * vf_load(block->y + place) +
					   axes[i][2] * vf_load(block->z + place);

			keep_larger(&back, -along, number);
			keep_larger(&forward, along, number);
		}
		ends[i][0] = first_largest(back);
		ends[i][1] = first_largest(forward);
	}
}
