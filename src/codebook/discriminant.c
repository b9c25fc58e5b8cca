#include "codebook/discriminant.h"

#include "codebook/pca.h"
#include "linalg/blas.h"
#include "linalg/vector.h"

#include <stdlib.h>

/* Principal components to start from, for each that is kept, and at most. */
#define COMPONENTS_PER_DIM 4
#define MOST_COMPONENTS 1024

/* These were chosen on generated families that were held out, and on PSB's training split. */
#define RIDGE 0.1F
#define LAST_WHITENING 0.2F

static Matrix
blank_matrix(size_t rows, int cols)
{
	return (Matrix){rows, cols, mem_zero(rows * cols, sizeof(float))};
}

static Matrix
product(const Matrix *a, Orientation a_op, const Matrix *b, Orientation b_op)
{
	Matrix c = blank_matrix(a_op == AS_IS ? a->rows : (size_t) a->cols,
							b_op == AS_IS ? b->cols : (int) b->rows);

	matrix_multiply(1, a, a_op, b, b_op, 0, &c);
	return c;
}

typedef struct Member
{
	uint64_t class;
	size_t row;
} Member;

static int
compare_members(const void *left, const void *right)
{
	const Member *a = left, *b = right;

	if (a->class != b->class)
		return a->class < b->class ? -1 : 1;
	return (a->row > b->row) - (a->row < b->row);
}

size_t
within_covariance(const Matrix *rows, const uint64_t *classes, Matrix *out)
{
	Member *members = mem_alloc(rows->rows, sizeof(Member));
	Matrix offsets = blank_matrix(rows->rows, rows->cols), mean = blank_matrix(1, rows->cols);
	size_t freedom = 0;

	for (size_t r = 0; r < rows->rows; r++)
		members[r] = (Member){classes[r], r};
	qsort(members, rows->rows, sizeof(Member), compare_members);
	for (size_t first = 0, end; first < rows->rows; first = end)
	{
		uint64_t class = members[first].class;

		for (end = first + 1; end < rows->rows && class != NO_CLASS && members[end].class == class;)
			end++;
		memset(mean.data, 0, rows->cols * sizeof(float));
		for (size_t i = first; i < end; i++)
			Kernel(add_scaled)(mean.data, 1 / (float) (end - first),
							   matrix_row(rows, members[i].row), rows->cols);
		for (size_t i = first; i < end; i++)
			Kernel(add_difference)(matrix_row(&offsets, i), matrix_row(rows, members[i].row),
								   mean.data, rows->cols);
		freedom += end - first - 1;
	}
	matrix_multiply(1 / (float) MAX(freedom, 1), &offsets, TRANSPOSED, &offsets, AS_IS, 0, out);
	mem_free(members);
	mem_free(offsets.data);
	mem_free(mean.data);
	return freedom;
}

void
covariance_to_damping(Matrix *covariance, float ridge, float power)
{
	int size = covariance->cols;
	Matrix axes = {size, size, mem_copy(covariance->data, (size_t) size * size, sizeof(float))};
	float *variances = mem_alloc(size, sizeof(float)), mean = 1e-12F;

	symmetric_eigen(&axes, variances);
	for (int i = 0; i < size; i++)
		mean += MAX(variances[i], 0) / (float) size;

	/* Each axis is used twice in the product, so it takes the root of its gain. */
	for (int i = 0; i < size; i++)
		Kernel(scale)(matrix_row(&axes, i),
					  powf(1 + MAX(variances[i], 0) / (ridge * mean), -power / 4), size);
	matrix_multiply(1, &axes, TRANSPOSED, &axes, AS_IS, 0, covariance);
	mem_free(axes.data);
	mem_free(variances);
}

static int
components_for(size_t rows, int length, int dims)
{
	int most = (int) MIN(MIN(rows, MOST_COMPONENTS), (size_t) length);

	return MAX(MIN(COMPONENTS_PER_DIM * dims, most), dims);
}

size_t
discriminant_memory(size_t rows, int length, int dims)
{
	int components = components_for(rows, length, dims);
	size_t small = (2 * rows + 5 * (size_t) components) * components * sizeof(float);
	size_t weights = (size_t) dims * length * sizeof(float) + byte_map_bytes(length, dims);

	return MAX(pca_memory(rows, length, components),
			   pca_result_bytes(length, components) + small + weights);
}

static void
normalise_rows(Matrix *rows)
{
	for (size_t r = 0; r < rows->rows; r++)
		Kernel(normalise)(matrix_row(rows, r), rows->cols);
}

/* The `dims` leading axes of rows whose mean is about zero, slightly whitened. */
static Matrix
leading_axes(const Matrix *rows, int dims)
{
	Matrix axes = product(rows, TRANSPOSED, rows, AS_IS);
	float *variances = mem_alloc(axes.cols, sizeof(float));

	symmetric_eigen(&axes, variances);
	axes.rows = dims;
	for (int d = 0; d < dims; d++)
		Kernel(scale)(matrix_row(&axes, d),
					  variances[d] > 0 ? powf(variances[d], -LAST_WHITENING / 2) : 0, axes.cols);
	mem_free(variances);
	return axes;
}

ByteMap
discriminant_train(const Sample *vectors, const uint64_t *classes, int dims, float power, Rng *rng)
{
	int components = components_for(vectors->rows, vectors->cols, dims);
	Pca pca = pca_train(vectors, components, rng);
	Matrix rows = blank_matrix(vectors->rows, components);
	Matrix damping = blank_matrix(components, components);

	pca_coordinates(vectors, pca.mean, &pca.axes, &rows);
	normalise_rows(&rows);
	(void) within_covariance(&rows, classes, &damping);
	covariance_to_damping(&damping, RIDGE, power);

	Matrix damped = product(&rows, AS_IS, &damping, AS_IS);

	mem_free(rows.data);
	normalise_rows(&damped);

	Matrix kept = leading_axes(&damped, dims);
	Matrix from_components = product(&kept, AS_IS, &damping, AS_IS);
	Matrix weights = product(&from_components, AS_IS, &pca.axes, AS_IS);
	ByteMap map = byte_map_create(&weights, pca.mean);
	const float *spent[] = {damped.data,  kept.data,     damping.data, from_components.data,
							weights.data, pca.axes.data, pca.mean,     pca.variances};

	for (size_t i = 0; i < COUNT_OF(spent); i++)
		mem_free(spent[i]);
	return map;
}
