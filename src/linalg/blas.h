/* Large matrix products and eigenvectors, through OpenBLAS on one thread. */
#pragma once

#include "base/base.h"

typedef enum Orientation
{
	AS_IS,
	TRANSPOSED
} Orientation;

/* Of zeros. */
static inline Matrix
scratch_matrix(size_t rows, int cols)
{
	return (Matrix){rows, cols, scratch_zero(rows * cols, sizeof(float))};
}

/* c = alpha op(a) op(b) + beta c. Can be cancelled. */
void matrix_multiply(float alpha, const Matrix *a, Orientation a_op, const Matrix *b,
					 Orientation b_op, float beta, Matrix *c);

/*
 * Replaces a symmetric matrix by its eigenvectors, one in each row, and writes their eigenvalues,
 * largest first. Cannot be cancelled: it takes about 0.2 s at 1,000 rows and grows as the cube.
 */
void symmetric_eigen(Matrix *matrix, float *values);
