#include "learn/kernel/ridge.h"

#include "base/sort_keys.h"
#include "learn/kernel/gram.h"
#include "linalg/blas.h"
#include "linalg/stored.h"
#include "linalg/vector.h"

#define MOST_LANDMARKS 768
#define BLOCK_ROWS 64

/* Gamma times the rows' variance, and the ridge. Both were chosen by cross-validation. */
#define SHARPNESS 0.35F
#define RIDGE 0.015F

/* Added to the eigenvalues of the landmarks' kernel, which are 0 where landmarks repeat. */
#define LEAST_EIGENVALUE 1e-3F

static TrainingSet
sized_for_landmarks(TrainingSet set)
{
	set.rows = MIN(set.rows, MOST_LANDMARKS);
	return set;
}

size_t
kernel_ridge_least_memory(const TrainingSet *set, size_t *model_bytes)
{
	TrainingSet landmarks = sized_for_landmarks(*set);
	size_t count = landmarks.rows, classes = (size_t) set->classes;

	*model_bytes = exemplars_bytes(&landmarks) + classes * count * sizeof(float);

	/* Two squares, and two more inside symmetric_eigen(). */
	return (4 * count * (count + BLOCK_ROWS + classes) + MOST_VALIDATION_ROWS * classes +
			8 * (size_t) set->dim) *
			   sizeof(float) +
		   2 * set->rows * sizeof(uint64_t);
}

/* The classes take turns, so that a rare one is not left out. The rows are in random order. */
static const uint32_t *
landmark_order(const TrainingSet *set, size_t count)
{
	uint64_t *keys = scratch_alloc(set->rows, sizeof(uint64_t));
	uint64_t *seen = scratch_zero((size_t) set->classes, sizeof(uint64_t));
	uint32_t *order = scratch_alloc(count, sizeof(uint32_t));

	for (size_t row = 0; row < set->rows; row++)
		keys[row] = seen[set->labels[row]]++ << 32 | row;
	sort_keys(keys, set->rows);
	for (size_t i = 0; i < count; i++)
		order[i] = (uint32_t) keys[i];
	return order;
}

/* The floor on the variance keeps a set of near copies from being told apart by its noise. */
static void
kernel_row(const Exemplars *landmarks, const float *x, float *out)
{
	ScratchMark mark = scratch_mark();
	float *padded = scratch_zero(GRAM_STRIDE(landmarks->rows), sizeof(float));

	check_interrupts();
	Kernel(exemplar_distances)(landmarks, 0, landmarks->rows, x, padded);
	Kernel(gaussian_of_distances)(padded, landmarks->rows, SHARPNESS / MAX(landmarks->variance, 1));
	memcpy(out, padded, landmarks->rows * sizeof(float));
	scratch_release(mark);
}

/* Of the rows from `first` on, in `order` or else in their own. In scratch memory. */
static Matrix
kernel_rows(const TrainingSet *set, const Exemplars *landmarks, const uint32_t *order, size_t first,
			size_t count)
{
	Matrix rows = scratch_matrix(count, (int) landmarks->rows);
	float *x = scratch_alloc((size_t) set->dim, sizeof(float));

	for (size_t i = 0; i < count; i++)
	{
		training_row(set, order ? order[first + i] : first + i, x);
		kernel_row(landmarks, x, matrix_row(&rows, i));
	}
	return rows;
}

/* Replaces a symmetric matrix S by the W for which W'W is the inverse of S + ridge. */
static void
invert_root(Matrix *square, float ridge)
{
	float *values = scratch_alloc(square->rows, sizeof(float));

	symmetric_eigen(square, values);
	for (size_t i = 0; i < square->rows; i++)
		Kernel(scale)(matrix_row(square, i), 1 / sqrtf(MAX(values[i], 0) + ridge), square->rows);
}

/* Each row times the map, in scratch memory. */
static Matrix
mapped(const Matrix *rows, const Matrix *map, Orientation orientation)
{
	Matrix result = scratch_matrix(rows->rows, orientation == AS_IS ? map->cols : (int) map->rows);

	matrix_multiply(1, rows, AS_IS, map, orientation, 0, &result);
	return result;
}

/* The problem as plain ridge regression, on features whose products are the kernel's. */
typedef struct Regression
{
	Matrix to_features; /* from a kernel row */
	Matrix whitening;   /* of the features' second moments, with the ridge */
	Matrix weights;     /* of each class, for whitened features */
} Regression;

static Regression
regress(const TrainingSet *set, const Exemplars *landmarks, const uint32_t *order)
{
	int count = (int) landmarks->rows;
	Regression fit = {kernel_rows(set, landmarks, order, 0, landmarks->rows),
					  scratch_matrix(landmarks->rows, count)};
	Matrix sums = scratch_matrix((size_t) set->classes, count);

	invert_root(&fit.to_features, LEAST_EIGENVALUE);
	for (size_t first = 0; first < set->rows; first += BLOCK_ROWS)
	{
		ScratchMark mark = scratch_mark();
		Matrix rows = kernel_rows(set, landmarks, NULL, first, MIN(BLOCK_ROWS, set->rows - first));
		Matrix features = mapped(&rows, &fit.to_features, TRANSPOSED);

		report_progress("fitting the geometry head", first, set->rows);
		matrix_multiply(1, &features, TRANSPOSED, &features, AS_IS, 1, &fit.whitening);
		for (size_t i = 0; i < rows.rows; i++)
			Kernel(add_scaled)(matrix_row(&sums, set->labels[first + i]), 1,
							   matrix_row(&features, i), landmarks->rows);
		scratch_release(mark);
	}
	invert_root(&fit.whitening, RIDGE);
	fit.weights = mapped(&sums, &fit.whitening, TRANSPOSED);
	return fit;
}

/* Leaving a row out divides its residual by 1 less its leverage, so nothing is fitted again. */
static float
calibrated_slope(const TrainingSet *set, const Exemplars *landmarks, const Regression *fit)
{
	size_t count = MIN(set->rows, MOST_VALIDATION_ROWS);
	Matrix margins = scratch_matrix(count, set->classes);

	for (size_t first = 0; first < count; first += BLOCK_ROWS)
	{
		ScratchMark mark = scratch_mark();
		Matrix rows = kernel_rows(set, landmarks, NULL, first, MIN(BLOCK_ROWS, count - first));
		Matrix features = mapped(&rows, &fit->to_features, TRANSPOSED);
		Matrix white = mapped(&features, &fit->whitening, TRANSPOSED);
		Matrix fitted = mapped(&white, &fit->weights, TRANSPOSED);

		for (size_t i = 0; i < rows.rows; i++)
		{
			float leverage =
				Kernel(dot)(matrix_row(&white, i), matrix_row(&white, i), landmarks->rows);

			for (int c = 0; c < set->classes; c++)
			{
				float target = set->labels[first + i] == (uint32_t) c ? 1 : 0;

				matrix_row(&margins, first + i)[c] =
					target - (target - matrix_row(&fitted, i)[c]) / MAX(1 - leverage, RIDGE / 2);
			}
		}
		scratch_release(mark);
	}
	return sigmoid_calibrate(set, all_positions(count), count, margins.data).sigmoid.slope;
}

void
kernel_ridge_train(const TrainingSet *set, Writer *model)
{
	ScratchMark mark = scratch_mark();
	TrainingSet sized = sized_for_landmarks(*set);
	size_t numbers = (size_t) set->classes * sized.rows;
	const uint32_t *order = landmark_order(set, sized.rows);
	Exemplars landmarks = exemplars_write(&sized, order, numbers * sizeof(float), model);
	Regression fit = regress(set, &landmarks, order);
	Matrix for_features = mapped(&fit.weights, &fit.whitening, AS_IS);
	Matrix weights = mapped(&for_features, &fit.to_features, AS_IS);

	Kernel(scale)(weights.data, calibrated_slope(set, &landmarks, &fit), numbers);
	write_array(model, weights.data, numbers, sizeof(float));
	scratch_release(mark);
}

KernelRidge
kernel_ridge_decode(Reader *reader, int dim, int classes)
{
	KernelRidge ridge = {exemplars_read(reader, dim, classes), classes};

	ridge.weights = read_floats(reader, (size_t) classes * ridge.landmarks.rows);
	return ridge;
}

void
kernel_ridge_odds(const KernelRidge *ridge, const float *x, float *odds)
{
	ScratchMark mark = scratch_mark();
	size_t count = ridge->landmarks.rows;
	float *row = scratch_alloc(count, sizeof(float));

	kernel_row(&ridge->landmarks, x, row);
	for (int c = 0; c < ridge->classes; c++)
		odds[c] = Kernel(dot)(ridge->weights + (size_t) c * count, row, count);
	scratch_release(mark);
}
