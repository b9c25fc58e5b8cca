/*
 * Distances are measured from a typical row. Each class reaches as far as nine tenths of its rows
 * do, so a rare class that lies far off is no outlier.
 */
#include "learn/method/outliers.h"

#include "base/sort_keys.h"
#include "linalg/vector.h"

/* In reaches of the farthest class. A tenth of the rows, just nearer, treble the deviation. */
#define OUTLIER_DISTANCE 10

/* The typical row is the one of median length among so many. */
#define CANDIDATES 63

/* Infinite if its square overflows, which is as good. The buffer has room for a row. */
static float
distance_from(const TrainingSet *set, size_t row, const float *origin, float *buffer)
{
	check_interrupts();
	return sqrtf(Kernel(squared_distance)(training_row_stored(set, row, buffer), origin, set->dim));
}

/* In scratch memory. */
static float *
distances_from_typical_row(const TrainingSet *set)
{
	float *distances = scratch_alloc(set->rows, sizeof(float));
	float *origin = scratch_zero(set->dim, sizeof(float));
	float *buffer = scratch_alloc(set->dim, sizeof(float));
	size_t count = MIN(set->rows, CANDIDATES);
	uint64_t keys[CANDIDATES];

	for (size_t row = 0; row < count; row++)
		keys[row] = falling_key(distance_from(set, row, origin, buffer)) << 32 | row;
	sort_keys(keys, count);
	training_row(set, (uint32_t) keys[count / 2], origin);
	for (size_t row = 0; row < set->rows; row++)
		distances[row] = distance_from(set, row, origin, buffer);
	return distances;
}

static float
farthest_reach(const TrainingSet *set, const float *distances)
{
	uint64_t *keys = scratch_alloc(set->rows, sizeof(uint64_t));
	size_t *sizes = scratch_zero(set->classes, sizeof(size_t));
	size_t *passed = scratch_zero(set->classes, sizeof(size_t));

	for (size_t row = 0; row < set->rows; row++)
	{
		keys[row] = falling_key(distances[row]) << 32 | row;
		sizes[set->labels[row]]++;
	}
	sort_keys(keys, set->rows);

	/* From the farthest row inwards, until a class has given up more than its tenth. */
	for (const uint64_t *key = keys;; key++)
	{
		uint32_t row = (uint32_t) *key, label = set->labels[row];

		if (++passed[label] > sizes[label] / 10)
			return distances[row];
	}
}

TrainingSet
without_outliers(const TrainingSet *set)
{
	/* An encoder bounds its vectors. */
	if (set->half)
		return *set;

	TrainingSet rest = *set;
	uint64_t *offsets = scratch_alloc(set->rows, sizeof(uint64_t));
	ScratchMark mark = scratch_mark();
	uint64_t *stand_ins = scratch_zero(set->classes, sizeof(uint64_t));
	const float *distances = distances_from_typical_row(set);
	double limit = (double) OUTLIER_DISTANCE * farthest_reach(set, distances);

	/* The first round gives each class a stand-in for outliers that come before its other rows. */
	for (int round = 0; round < 2; round++)
		for (size_t row = 0; row < set->rows; row++)
		{
			if (distances[row] <= limit || limit == 0)
				stand_ins[set->labels[row]] = set->offsets[row];
			offsets[row] = stand_ins[set->labels[row]];
		}
	scratch_release(mark);
	rest.offsets = offsets;
	return rest;
}
