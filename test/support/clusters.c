#include "support/clusters.h"

#include "base/random.h"
#include "linalg/vector.h"

Clusters
clusters_create(size_t rows, int dim, int classes, double separation, uint64_t seed)
{
	Clusters clusters = {{rows, dim, mem_alloc(rows * dim, sizeof(float))},
						 classes,
						 mem_alloc(rows, sizeof(uint32_t))};
	Rng noise = {~seed};

	for (size_t r = 0; r < rows; r++)
	{
		Rng centre = {r % (2 * (size_t) classes)};

		clusters.labels[r] = r % classes;
		for (int i = 0; i < dim; i++)
			matrix_row(&clusters.vectors, r)[i] = half_to_float(float_to_half(
				(float) (separation / sqrt(2.0 * dim) * rng_normal(&centre) + rng_normal(&noise))));
	}
	return clusters;
}

TrainingSet
clusters_training_set(const Clusters *clusters, bool half)
{
	const Matrix *vectors = &clusters->vectors;
	bool *held_out = mem_alloc(vectors->rows, sizeof(bool));
	uint64_t *offsets = mem_alloc(vectors->rows, sizeof(uint64_t));
	uint16_t *halves = mem_alloc(vectors->cols, sizeof(uint16_t));
	Spill *values = spill_create(SIZE_MAX);
	TrainingSet set = {.rows = vectors->rows,
					   .dim = vectors->cols,
					   .classes = clusters->classes,
					   .labels = clusters->labels,
					   .held_out = held_out,
					   .half = half,
					   .values = values,
					   .offsets = offsets};

	for (size_t r = 0; r < set.rows; r++)
	{
		const float *row = matrix_row(vectors, r);

		Kernel(floats_to_halves)(row, set.dim, halves);
		held_out[r] = r / set.classes % 5 == 4;
		offsets[r] =
			spill_append(values, half ? (const void *) halves : row, training_row_bytes(&set));
	}
	return set;
}
