#include "codebook/pca.h"

#include "linalg/blas.h"
#include "linalg/vector.h"

#define LONGEST_EXACT 1024
#define SPARE_AXES 32
#define SUBSPACE_PASSES 3

/* An axis with less than this share of the first one's variance is rounding error. */
#define LEAST_SHARE 1e-6F

static Matrix
scratch_matrix(size_t rows, int cols)
{
	return (Matrix){rows, cols, scratch_zero(rows * cols, sizeof(float))};
}

size_t
pca_memory(int cols, int axes)
{
	size_t rows = cols <= LONGEST_EXACT ? cols : axes + SPARE_AXES;

	return (2 * rows * cols + 3 * rows * rows + 200 * (size_t) cols) * sizeof(float);
}

/* out = basis times the covariance matrix; the matrix itself if basis is NULL. */
static void
apply_covariance(const Sample *sample, const float *mean, const Matrix *basis, Matrix *out)
{
	ScratchMark outer = scratch_mark();

	for (Sweep sweep = sweep_begin(sample, sample->rows); sweep_next(&sweep);)
	{
		ScratchMark mark = scratch_mark();
		Matrix centred = scratch_matrix(sweep.block.rows, sample->cols);
		Matrix left = basis ? scratch_matrix(centred.rows, (int) basis->rows) : centred;

		for (size_t r = 0; r < centred.rows; r++)
			Kernel(add_difference)(matrix_row(&centred, r), matrix_row(&sweep.block, r), mean,
								   centred.cols);
		if (basis)
			matrix_multiply(1, &centred, AS_IS, basis, TRANSPOSED, 0, &left);
		matrix_multiply(1 / (float) sample->rows, &left, TRANSPOSED, &centred, AS_IS,
						sweep.first > 0 ? 1 : 0, out);
		scratch_release(mark);
	}
	scratch_release(outer);
}

/* Writes orthonormal rows that span the same space, and the singular value of each. */
static void
orthonormalise(const Matrix *rows, Matrix *out, float *singular)
{
	ScratchMark mark = scratch_mark();
	Matrix gram = scratch_matrix(rows->rows, (int) rows->rows);

	matrix_multiply(1, rows, AS_IS, rows, TRANSPOSED, 0, &gram);
	symmetric_eigen(&gram, singular);
	matrix_multiply(1, &gram, AS_IS, rows, AS_IS, 0, out);
	for (size_t r = 0; r < out->rows; r++)
	{
		singular[r] = Kernel(normalise)(matrix_row(out, r), out->cols);

		/* The Gram matrix squares the range, so floats resolve less of it. */
		if (singular[r] < 3e-4F * singular[0])
			memset(matrix_row(out, r), 0, out->cols * sizeof(float));
	}
	scratch_release(mark);
}

static void
solve_by_subspace(const Sample *sample, const float *mean, Matrix *basis, float *variances,
				  Rng *rng)
{
	ScratchMark mark = scratch_mark();
	Matrix image = scratch_matrix(basis->rows, basis->cols);

	for (size_t i = 0; i < basis->rows * basis->cols; i++)
		basis->data[i] = (float) rng_between(rng, -1, 1);
	for (int pass = 0; pass < SUBSPACE_PASSES; pass++)
	{
		report_progress("principal components", pass, SUBSPACE_PASSES);
		apply_covariance(sample, mean, basis, &image);
		orthonormalise(&image, basis, variances);
	}
	scratch_release(mark);
}

Pca
pca_train(const Sample *sample, int axes, Rng *rng)
{
	int cols = sample->cols;
	size_t solved = cols <= LONGEST_EXACT ? cols : axes + SPARE_AXES;
	Pca pca = {mem_alloc(cols, sizeof(float)),
			   {solved, cols, mem_alloc(solved * cols, sizeof(float))},
			   mem_alloc(MAX(solved, (size_t) cols), sizeof(float))};

	sample_moments(sample, pca.mean, pca.variances);
	if (cols <= LONGEST_EXACT)
	{
		apply_covariance(sample, pca.mean, NULL, &pca.axes);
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
