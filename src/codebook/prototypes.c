#include "codebook/prototypes.h"

#include "base/sort_keys.h"
#include "codebook/discriminant.h"
#include "geometry/quantile.h"
#include "linalg/stored.h"
#include "linalg/vector.h"

/* Chosen on PSB's training split. */
#define SHARPNESS 20

/* Writes the classes that have enough rows, and returns how many. */
static size_t
large_classes(const ClassedRows *rows, size_t fewest, uint64_t out[MOST_PROTOTYPES])
{
	uint64_t *sorted = mem_copy(rows->classes, rows->count, sizeof(uint64_t));
	size_t count = 0;

	sort_keys(sorted, rows->count);
	for (size_t i = 0, run = 0; i < rows->count && count < MOST_PROTOTYPES; i++)
	{
		run = i > 0 && sorted[i] == sorted[i - 1] ? run + 1 : 1;
		if (run == fewest && sorted[i] != NO_CLASS)
			out[count++] = sorted[i];
	}
	mem_free(sorted);
	return count;
}

Matrix
prototypes_train(const ClassedRows *rows, size_t fewest, uint64_t owners[MOST_PROTOTYPES])
{
	size_t count = large_classes(rows, fewest, owners);
	Matrix means = {count, rows->dims, mem_zero(count * rows->dims, sizeof(float))};

	for (size_t k = 0; k < count; k++)
	{
		for (size_t row = 0; row < rows->count; row++)
			if (rows->classes[row] == owners[k])
			{
				ScratchMark mark = scratch_mark();
				float *vector = scratch_alloc(rows->dims, sizeof(float));

				check_interrupts();
				rows->get(rows->source, row, vector);
				Kernel(add_scaled)(matrix_row(&means, k), 1, vector, rows->dims);
				scratch_release(mark);
			}
		Kernel(normalise)(matrix_row(&means, k), rows->dims);
	}
	return means;
}

float
stranger_cosine(const ClassedRows *rows, const Matrix *prototypes, const uint64_t *owners,
				double share)
{
	ScratchMark mark = scratch_mark();
	float *nearest = scratch_alloc(rows->count, sizeof(float));
	float *vector = scratch_alloc(rows->dims, sizeof(float));
	size_t count = 0;

	/* A row with no class may well be of one of these. */
	for (size_t row = 0; row < rows->count; row++, check_interrupts())
	{
		float best = -INFINITY;

		rows->get(rows->source, row, vector);
		for (size_t k = 0; k < prototypes->rows && rows->classes[row] != NO_CLASS; k++)
			if (owners[k] != rows->classes[row])
				best = fmaxf(best, Kernel(dot)(vector, matrix_row(prototypes, k), rows->dims));
		if (best > -INFINITY)
			nearest[count++] = best;
	}

	float cosine = count > 0 ? quantile(nearest, count, share) : 1;

	scratch_release(mark);
	return cosine;
}

void
pull_to_prototypes(const Matrix *prototypes, Pull pull, float *vector)
{
	float weights[MOST_PROTOTYPES], total = expf(SHARPNESS * pull.threshold);

	for (size_t k = 0; k < prototypes->rows; k++)
	{
		weights[k] =
			expf(SHARPNESS * Kernel(dot)(vector, matrix_row(prototypes, k), prototypes->cols));
		total += weights[k];
	}
	for (size_t k = 0; k < prototypes->rows; k++)
		Kernel(add_scaled)(vector, pull.strength * weights[k] / total, matrix_row(prototypes, k),
						   prototypes->cols);
	Kernel(normalise)(vector, prototypes->cols);
}

void
write_prototypes(Writer *writer, const Matrix *prototypes)
{
	write_u32(writer, (uint32_t) prototypes->rows);
	write_array(writer, prototypes->data, prototypes->rows * prototypes->cols, sizeof(float));
}

Matrix
read_prototypes(Reader *reader, int dims)
{
	size_t count = read_int(reader, 0, MOST_PROTOTYPES);

	return (Matrix){count, dims, (float *) read_floats(reader, count * dims)};
}
