#include "search/graph.h"

#include "base/sort_keys.h"
#include "encoder/distance.h"
#include "linalg/blas.h"
#include "linalg/vector.h"

#define COSINE_SHARE 0.1
#define LEAST_COSINE 1e-3F

/* Edges weaker than e^-12 are dropped, which keeps the walk clear of slow subnormal numbers. */
#define MOST_DECAY 12

Matrix
cosine_matrix(const ShapeVec *points, int count)
{
	if (count - 1 > MAX_CANDIDATES)
		fail_hint(PAST_LIMIT, "Pass only the nearest; 200 are enough for most catalogs.",
				  "cannot re-rank more than %d candidates", MAX_CANDIDATES);
	for (int i = 1; i < count; i++)
		shapevec_check_alike(points, &points[i], "compare");

	Matrix units = scratch_matrix(count, points->dim), cosines = scratch_matrix(count, count);

	for (int i = 0; i < count; i++)
	{
		float *row = matrix_row(&units, i);
		double norm = shapevec_norm(&points[i]);
		double scale = norm > 0 ? 1 / norm : 0;

		check_interrupts();
		shapevec_floats(&points[i], row);
		for (int d = 0; d < units.cols; d++)
			row[d] = (float) (row[d] * scale);
	}
	matrix_multiply(1, &units, AS_IS, &units, TRANSPOSED, 0, &cosines);
	for (int i = 0; i < count; i++)
		matrix_row(&cosines, i)[i] = 1;
	return cosines;
}

const int *
neighbour_ranks(const Matrix *cosines)
{
	int count = cosines->cols;
	int *ranks = scratch_alloc((size_t) count * count, sizeof(int));
	uint64_t *keys = scratch_alloc(count, sizeof(uint64_t));

	for (int i = 0; i < count; i++)
	{
		check_interrupts();
		for (int j = 0; j < count; j++)
			keys[j] = falling_key(matrix_row(cosines, i)[j]) << 32 | (uint64_t) j;
		sort_keys(keys, count);
		for (int k = 0, rank = 0; k < count; k++)
		{
			if (keys[k] >> 32 != keys[rank] >> 32)
				rank = k;
			ranks[i * count + (uint32_t) keys[k]] = rank;
		}
		ranks[i * count + i] = 0;
	}
	return ranks;
}

typedef enum Weighting
{
	BY_RANK,
	BY_RANK_AND_COSINE
} Weighting;

/* Row i holds the chances of a step from point i to each point. */
static Matrix
transitions(const Matrix *cosines, double neighbours, Weighting weighting)
{
	int count = cosines->cols;
	const int *ranks = neighbour_ranks(cosines);
	Matrix steps = scratch_matrix(count, count);

	for (int i = 0; i < count; i++)
	{
		float *row = matrix_row(&steps, i);
		float total = 0;

		for (int j = 0; j < count; j++)
		{
			double decay = (ranks[i * count + j] + ranks[j * count + i]) / neighbours;
			float cosine = weighting == BY_RANK ? 1 : MAX(matrix_row(cosines, i)[j], LEAST_COSINE);

			if (decay < MOST_DECAY)
				row[j] = cosine * cosine * expf((float) -decay);
			total += row[j];
		}
		for (int j = 0; j < count; j++)
			row[j] /= total;
	}
	return steps;
}

/* One more step. Most chances are zero, so this is far quicker than a dense product. */
static Matrix
step_before(const Matrix *steps, const Matrix *walks)
{
	int count = steps->cols;
	Matrix longer = scratch_matrix(count, count);

	for (int i = 0; i < count; i++)
	{
		const float *chances = matrix_row(steps, i);

		check_interrupts();
		for (int j = 0; j < count; j++)
			if (chances[j] > 0)
				Kernel(add_scaled)(matrix_row(&longer, i), chances[j], matrix_row(walks, j), count);
	}
	return longer;
}

/* With P the steps and C the cosines, the means have the products P C P'. */
Matrix
cosines_after_averaging(const Matrix *cosines, double neighbours)
{
	int count = cosines->cols;
	Matrix steps = transitions(cosines, neighbours, BY_RANK), half = step_before(&steps, cosines);
	Matrix turned = scratch_matrix(count, count);
	float *scales = scratch_alloc(count, sizeof(float));

	for (int i = 0; i < count; i++)
		for (int j = 0; j < count; j++)
			matrix_row(&turned, i)[j] = matrix_row(&half, j)[i];

	Matrix products = step_before(&steps, &turned);

	for (int i = 0; i < count; i++)
		scales[i] = 1 / sqrtf(MAX(matrix_row(&products, i)[i], LEAST_COSINE));
	for (int i = 0; i < count; i++)
		for (int j = 0; j < count; j++)
			matrix_row(&products, i)[j] *= scales[i] * scales[j];
	return products;
}

void
diffuse(const Matrix *cosines, double neighbours, double *distances)
{
	int count = cosines->cols;
	Matrix one = transitions(cosines, neighbours, BY_RANK_AND_COSINE);
	Matrix two = step_before(&one, &one), three = step_before(&one, &two);

	for (int i = 0; i < count; i++)
	{
		double overlap = 0;

		for (int k = 0; k < count; k++)
			overlap += sqrt((double) three.data[k] * matrix_row(&three, i)[k]);
		distances[i] = fmax(1 - (1 - COSINE_SHARE) * overlap - COSINE_SHARE * cosines->data[i], 0);
	}
}
