#include "learn/method.h"

#include "base/vector.h"

size_t
training_row_bytes(const TrainingSet *set)
{
	return set->dim * (set->half ? sizeof(uint16_t) : sizeof(float));
}

const void *
training_row_stored(const TrainingSet *set, size_t row, void *buffer)
{
	return spill_read(set->values, set->offsets[row], training_row_bytes(set), buffer);
}

void
training_row(const TrainingSet *set, size_t row, float *out)
{
	ScratchMark mark = scratch_mark();
	const void *stored = training_row_stored(set, row, scratch_alloc(training_row_bytes(set), 1));

	if (set->half)
		Kernel(halves_to_floats)(stored, set->dim, out);
	else
		memcpy(out, stored, training_row_bytes(set));
	scratch_release(mark);
}
