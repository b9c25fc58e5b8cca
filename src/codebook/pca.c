#include "codebook/pca.h"

#include "linalg/blas.h"
#include "linalg/vector.h"

#define LONGEST_EXACT 1024
#define SPARE_AXES 32
#define SUBSPACE_PASSES 3

/* A basis is turned in place, this many of its columns at a time. */
#define STRIP_COLUMNS 512

/* An axis with less than this share of the first one's variance is rounding error. */
#define LEAST_SHARE 1e-6F

static size_t
axes_solved(int cols, int axes)
{
	return cols <= LONGEST_EXACT ? cols : axes + SPARE_AXES;
}

size_t
pca_result_bytes(int cols, int axes)
{
	return (axes_solved(cols, axes) + 2) * cols * sizeof(float);
}

size_t
pca_memory(size_t rows, int cols, int axes)
{
	size_t solved = axes_solved(cols, axes);
	size_t turning = 3 * solved * solved + 2 * solved * STRIP_COLUMNS;
	size_t sweep = 2 * sweep_block_rows(cols) * cols;
	size_t coordinates = cols <= LONGEST_EXACT ? 0 : rows * solved;

	return pca_result_bytes(cols, axes) + MAX(sweep + coordinates, turning) * sizeof(float);
}

/* In scratch memory. */
static Matrix
centred_block(const Sweep *sweep, const float *mean)
{
	Matrix centred = scratch_matrix(sweep->block.rows, sweep->block.cols);

	for (size_t r = 0; r < centred.rows; r++)
		Kernel(add_difference)(matrix_row(&centred, r), matrix_row(&sweep->block, r), mean,
							   centred.cols);
	return centred;
}

static Matrix
rows_for_block(const Matrix *all, const Sweep *sweep)
{
	return (Matrix){sweep->block.rows, all->cols, matrix_row(all, sweep->first)};
}

void
pca_coordinates(const Sample *sample, const float *mean, const Matrix *basis, Matrix *coordinates)
{
	ScratchMark outer = scratch_mark();

	for (Sweep sweep = sweep_begin(sample, sample->rows); sweep_next(&sweep);)
	{
		ScratchMark mark = scratch_mark();
		Matrix centred = centred_block(&sweep, mean), out = rows_for_block(coordinates, &sweep);

		matrix_multiply(1, &centred, AS_IS, basis, TRANSPOSED, 0, &out);
		scratch_release(mark);
	}
	scratch_release(outer);
}

/*
 * The covariance of the coordinates with the sample's columns; if NULL, of the columns themselves.
 */
static void
find_covariance(const Sample *sample, const float *mean, const Matrix *coordinates, Matrix *out)
{
	ScratchMark outer = scratch_mark();

	for (Sweep sweep = sweep_begin(sample, sample->rows); sweep_next(&sweep);)
	{
		ScratchMark mark = scratch_mark();
		Matrix centred = centred_block(&sweep, mean);
		Matrix left = coordinates ? rows_for_block(coordinates, &sweep) : centred;

		matrix_multiply(1 / (float) sample->rows, &left, TRANSPOSED, &centred, AS_IS,
						sweep.first > 0 ? 1 : 0, out);
		scratch_release(mark);
	}
	scratch_release(outer);
}

/* rows = turn * rows. A second matrix of that size would double the memory. */
static void
turn_in_place(const Matrix *turn, Matrix *rows)
{
	for (int first = 0; first < rows->cols; first += STRIP_COLUMNS)
	{
		ScratchMark mark = scratch_mark();
		int width = MIN(STRIP_COLUMNS, rows->cols - first);
		Matrix strip = scratch_matrix(rows->rows, width),
			   turned = scratch_matrix(rows->rows, width);

		for (size_t r = 0; r < rows->rows; r++)
			memcpy(matrix_row(&strip, r), matrix_row(rows, r) + first, width * sizeof(float));
		matrix_multiply(1, turn, AS_IS, &strip, AS_IS, 0, &turned);
		for (size_t r = 0; r < rows->rows; r++)
			memcpy(matrix_row(rows, r) + first, matrix_row(&turned, r), width * sizeof(float));
		scratch_release(mark);
	}
}

/* Makes the rows orthonormal within the space that they span, and writes each singular value. */
static void
orthonormalise(Matrix *rows, float *singular)
{
	ScratchMark mark = scratch_mark();
	Matrix gram = scratch_matrix(rows->rows, (int) rows->rows);

	matrix_multiply(1, rows, AS_IS, rows, TRANSPOSED, 0, &gram);
	symmetric_eigen(&gram, singular);
	turn_in_place(&gram, rows);
	for (size_t r = 0; r < rows->rows; r++)
	{
		singular[r] = Kernel(normalise)(matrix_row(rows, r), rows->cols);

		/* The Gram matrix squares the range, so floats resolve less of it. */
		if (singular[r] < 3e-4F * singular[0])
			memset(matrix_row(rows, r), 0, rows->cols * sizeof(float));
	}
	scratch_release(mark);
}

/* Each pass multiplies the basis by the covariance matrix, without forming that matrix. */
static void
solve_by_subspace(const Sample *sample, const float *mean, Matrix *basis, float *variances,
				  Rng *rng)
{
	for (size_t i = 0; i < basis->rows * basis->cols; i++)
		basis->data[i] = (float) rng_between(rng, -1, 1);
	for (int pass = 0; pass < SUBSPACE_PASSES; pass++)
	{
		ScratchMark mark = scratch_mark();
		Matrix coordinates = scratch_matrix(sample->rows, (int) basis->rows);

		report_progress("principal components", pass, SUBSPACE_PASSES);
		pca_coordinates(sample, mean, basis, &coordinates);
		find_covariance(sample, mean, &coordinates, basis);
		scratch_release(mark);
		orthonormalise(basis, variances);
	}
}

Pca
pca_train(const Sample *sample, int axes, Rng *rng)
{
	int cols = sample->cols;
	size_t solved = axes_solved(cols, axes);
	Pca pca = {mem_alloc(cols, sizeof(float)),
			   {solved, cols, mem_alloc(solved * cols, sizeof(float))},
			   mem_alloc(MAX(solved, (size_t) cols), sizeof(float))};

	sample_moments(sample, pca.mean, pca.variances);
	if (cols <= LONGEST_EXACT)
	{
		find_covariance(sample, pca.mean, NULL, &pca.axes);
		symmetric_eigen(&pca.axes, pca.variances);
	}
	else
		solve_by_subspace(sample, pca.mean, &pca.axes, pca.variances, rng);
	pca.axes.rows = axes;
	for (int a = axes - 1; a >= 0; a--)
		if (pca.variances[a] <= LEAST_SHARE * pca.variances[0])
		{
			memset(matrix_row(&pca.axes, a), 0, cols * sizeof(float));
			pca.variances[a] = 0;
		}
	return pca;
}
