#include "learn/method/training_set.h"

#include "learn/method/byte_rows.h"
#include "linalg/vector.h"

/* A system call costs as much as copying this many bytes. */
#define READ_COST 8192

/*
 * A block's rows lie at random in memory. Asking for the start of each at once saves the linear SVM
 * a quarter of its time on rows of 64 to 256 numbers; the processor fetches the rest of a long one
 * itself.
 */
#define PREFETCHED_BYTES 512

size_t
training_row_bytes(const TrainingSet *set)
{
	if (set->bytes)
		return byte_row_size(set->dim);
	return set->dim * (set->half ? sizeof(uint16_t) : sizeof(float));
}

const void *
training_row_stored(const TrainingSet *set, size_t row, void *buffer)
{
	return spill_read(set->values, set->offsets[row], training_row_bytes(set), buffer);
}

/* One read serves for many rows that lie end to end. */
void
training_rows_stored(const TrainingSet *set, size_t first, size_t count, uint64_t wanted,
					 char *buffer, const void **rows)
{
	size_t size = training_row_bytes(set);
	bool at_once = __builtin_popcountll(wanted) * (size + READ_COST) > count * size;

	for (size_t i = 1; i < count && at_once; i++)
		at_once = set->offsets[first + i] == set->offsets[first] + i * size;

	const char *all =
		at_once ? spill_read(set->values, set->offsets[first], count * size, buffer) : NULL;

	memset((void *) rows, 0, count * sizeof(*rows));
	for (; wanted != 0; wanted &= wanted - 1)
	{
		size_t i = __builtin_ctzll(wanted);

		rows[i] = all ? all + i * size : training_row_stored(set, first + i, buffer + i * size);
		for (size_t at = 0; at < MIN(size, PREFETCHED_BYTES); at += 64)
			__builtin_prefetch((const char *) rows[i] + at);
	}
}

void
training_row(const TrainingSet *set, size_t row, float *out)
{
	ScratchMark mark = scratch_mark();

	training_row_floats(
		set, training_row_stored(set, row, scratch_alloc(training_row_bytes(set), 1)), out);
	scratch_release(mark);
}

void
training_row_floats(const TrainingSet *set, const void *stored, float *out)
{
	if (set->bytes)
		Kernel(byte_row_floats)(stored, set->dim, out);
	else if (set->half)
		Kernel(halves_to_floats)(stored, set->dim, out);
	else
		memcpy(out, stored, training_row_bytes(set));
}

float
training_row_dot(const TrainingSet *set, const void *stored, const float *weights)
{
	if (set->bytes)
		return Kernel(byte_row_dot)(stored, set->dim, weights);
	return set->half ? Kernel(dot_half)(stored, weights, set->dim)
					 : Kernel(dot)(stored, weights, set->dim);
}

void
training_row_add(const TrainingSet *set, float *weights, float factor, const void *stored)
{
	if (set->bytes)
		Kernel(byte_row_add)(stored, set->dim, factor, weights);
	else if (set->half)
		Kernel(add_scaled_half)(weights, factor, stored, set->dim);
	else
		Kernel(add_scaled)(weights, factor, stored, set->dim);
}

void
training_moments(const TrainingSet *set, float *means, double *variances)
{
	ScratchMark mark = scratch_mark();
	float *origin = scratch_alloc(set->dim, sizeof(float));
	float *row = scratch_alloc(set->dim, sizeof(float));
	double *sums = scratch_zero(set->dim, sizeof(double));
	double *squares = scratch_zero(set->dim, sizeof(double));
	double rows = (double) set->rows;

	/* Sums about the first row keep their digits when the rows lie far from zero. */
	training_row(set, 0, origin);
	for (size_t r = 0; r < set->rows; r++)
	{
		check_interrupts();
		training_row(set, r, row);
		for (int i = 0; i < set->dim; i++)
		{
			double offset = (double) row[i] - origin[i];

			sums[i] += offset;
			squares[i] += offset * offset;
		}
	}
	for (int i = 0; i < set->dim; i++)
	{
		means[i] = (float) (origin[i] + sums[i] / rows);
		variances[i] = (squares[i] - sums[i] * sums[i] / rows) / rows;
	}
	scratch_release(mark);
}
