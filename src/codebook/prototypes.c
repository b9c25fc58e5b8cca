#include "codebook/prototypes.h"

#include "base/sort_keys.h"
#include "codebook/discriminant.h"
#include "linalg/stored.h"
#include "linalg/vector.h"

/* A smaller class's mean is mostly its own rows' noise. */
#define FEWEST_ROWS 16

/* These were chosen on PSB's training split. */
#define PULL 0.2F
#define SHARPNESS 20

/* Writes the classes that have enough rows, and returns how many. */
static size_t
large_classes(const uint64_t *classes, size_t rows, uint64_t out[MOST_PROTOTYPES])
{
	uint64_t *sorted = mem_copy(classes, rows, sizeof(uint64_t));
	size_t count = 0;

	sort_keys(sorted, rows);
	for (size_t i = 0, run = 0; i < rows && count < MOST_PROTOTYPES; i++)
	{
		run = i > 0 && sorted[i] == sorted[i - 1] ? run + 1 : 1;
		if (run == FEWEST_ROWS && sorted[i] != NO_CLASS)
			out[count++] = sorted[i];
	}
	mem_free(sorted);
	return count;
}

Matrix
prototypes_train(const Sample *vectors, const uint64_t *classes, const ByteMap *map)
{
	ScratchMark mark = scratch_mark();
	uint64_t large[MOST_PROTOTYPES];
	size_t count = large_classes(classes, vectors->rows, large);
	Matrix means = {count, map->dims, mem_zero(count * map->dims, sizeof(float))};
	Matrix full = {1, vectors->cols, scratch_alloc(vectors->cols, sizeof(float))};
	float *shortened = scratch_alloc(map->dims, sizeof(float));

	for (size_t k = 0; k < count; k++)
	{
		for (size_t row = 0; row < vectors->rows; row++)
			if (classes[row] == large[k])
			{
				check_interrupts();
				sample_row(vectors, row, full.data);
				byte_map_apply(map, &full, &shortened);
				Kernel(add_scaled)(matrix_row(&means, k), 1, shortened, map->dims);
			}
		Kernel(normalise)(matrix_row(&means, k), map->dims);
	}
	scratch_release(mark);
	return means;
}

void
pull_to_prototypes(const Matrix *prototypes, float *vector)
{
	float weights[MOST_PROTOTYPES], total = 0;

	for (size_t k = 0; k < prototypes->rows; k++)
	{
		weights[k] =
			expf(SHARPNESS * Kernel(dot)(vector, matrix_row(prototypes, k), prototypes->cols));
		total += weights[k];
	}
	for (size_t k = 0; k < prototypes->rows; k++)
		Kernel(add_scaled)(vector, PULL * weights[k] / total, matrix_row(prototypes, k),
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
