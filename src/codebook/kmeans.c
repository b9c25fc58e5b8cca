#include "codebook/kmeans.h"

#include "codebook/word_search.h"
#include "linalg/vector.h"

typedef struct Clusters
{
	float *sums; /* of the members' offsets from the centre, which stay small enough for floats */
	size_t *members;
	double *errors;
	size_t *farthest; /* the row of the sample */
	float *farthest_error;
} Clusters;

/* Returns the clusters in scratch memory. */
static Clusters
gather(const Matrix *centres, WordSearch *search, const Sample *sample, size_t rows)
{
	size_t words = centres->rows, dim = centres->cols;
	Clusters clusters = {scratch_zero(words * dim, sizeof(float)),
						 scratch_zero(words, sizeof(size_t)), scratch_zero(words, sizeof(double)),
						 scratch_zero(words, sizeof(size_t)), scratch_zero(words, sizeof(float))};

	for (Sweep sweep = sweep_begin(sample, rows); sweep_next(&sweep);)
	{
		ScratchMark mark = scratch_mark();
		int *nearest = scratch_alloc(sweep.block.rows, sizeof(int));

		word_search_assign(search, &sweep, nearest);
		for (size_t r = 0; r < sweep.block.rows; r++)
		{
			size_t k = nearest[r];
			float error = Kernel(add_difference)(
				clusters.sums + k * dim, matrix_row(&sweep.block, r), matrix_row(centres, k), dim);

			clusters.members[k]++;
			clusters.errors[k] += error;
			if (error > clusters.farthest_error[k])
			{
				clusters.farthest_error[k] = error;
				clusters.farthest[k] = sweep.first + r;
			}
		}
		scratch_release(mark);
	}
	return clusters;
}

/* An empty cluster restarts at the farthest member of the cluster with the most error. */
static void
restart(Clusters *clusters, int words, const Sample *sample, float *centre)
{
	int worst = 0;

	check_interrupts();
	for (int k = 1; k < words; k++)
		if (clusters->errors[k] > clusters->errors[worst])
			worst = k;
	if (clusters->errors[worst] > 0)
		sample_row(sample, clusters->farthest[worst], centre);
	clusters->errors[worst] = 0;
}

/* Returns the mean squared error before the move. */
static double
move_centres(Matrix *centres, WordSearch *search, const Sample *sample, size_t rows)
{
	ScratchMark mark = scratch_mark();
	Clusters clusters = gather(centres, search, sample, rows);
	double error = 0;

	for (size_t k = 0; k < centres->rows; k++)
		error += clusters.errors[k];
	for (size_t k = 0; k < centres->rows; k++)
		if (clusters.members[k] > 0)
			Kernel(add_scaled)(matrix_row(centres, k), 1 / (float) clusters.members[k],
							   clusters.sums + k * centres->cols, centres->cols);
		else
			restart(&clusters, (int) centres->rows, sample, matrix_row(centres, k));
	word_search_update(search, centres);
	scratch_release(mark);
	return error / (double) rows;
}

Codebook
kmeans_train(const Sample *sample, int words, StoppingRule stop, Rng *rng)
{
	Matrix centres = {words, sample->cols, mem_alloc((size_t) words * sample->cols, sizeof(float))};
	float *trace = mem_alloc(stop.iterations, sizeof(float));
	Codebook codebook = {
		.words = words, .dim = sample->cols, .means = centres.data, .trace = trace};

	for (size_t k = 0; k < centres.rows; k++)
	{
		size_t first = k * sample->rows / words, next = (k + 1) * sample->rows / words;

		sample_row(sample, first + rng_below(rng, next - first), matrix_row(&centres, k));
	}

	WordSearch *search = word_search_create(&centres, sample->memory);

	/* The first moves are long ones, which a part of the sample finds as well as the whole. */
	for (size_t share = 8; share > 1; share /= 2)
		for (int pass = 0; pass < 2 && sample->rows / share >= 16 * centres.rows; pass++)
			move_centres(&centres, search, sample, sample->rows / share);

	for (int i = 0; i < stop.iterations; i++)
	{
		report_progress("k-means", i, stop.iterations);
		trace[codebook.iterations++] = (float) move_centres(&centres, search, sample, sample->rows);
		if (i > 0 && trace[i - 1] - trace[i] <= stop.tolerance * trace[i])
			break;
	}
	word_search_free(search);
	prepare_centres(&codebook);
	return codebook;
}
