#include "linalg/blas.h"

#include <cblas.h>
#include <dlfcn.h>
#include <stdlib.h>

/* Multiply-adds between checks for a cancel. */
#define WORK_PER_CALL 2e9

typedef void Ssyevd(const char *job, const char *triangle, const int *n, float *a, const int *lda,
					float *values, float *work, const int *work_size, int *iwork,
					const int *iwork_size, int *info, size_t job_length, size_t triangle_length);

/*
 * OpenBLAS starts its threads when it is loaded, unless the environment says otherwise; loading it
 * here also spares the connections that never train.
 */
static void *
openblas_symbol(const char *name)
{
	static void *library;

	if (!library)
	{
		setenv("OPENBLAS_NUM_THREADS", "1", 1);
		library = dlopen("libopenblas.so.0", RTLD_LAZY | RTLD_LOCAL);
	}

	void *symbol = library ? dlsym(library, name) : NULL;

	if (!symbol)
		fail_hint(OUTSIDE_FAULT, "Install OpenBLAS on the server.", "could not load OpenBLAS: %s",
				  dlerror());
	return symbol;
}

void
matrix_multiply(float alpha, const Matrix *a, Orientation a_op, const Matrix *b, Orientation b_op,
				float beta, Matrix *c)
{
	static __typeof__(cblas_sgemm) *sgemm;
	int inner = a_op == AS_IS ? a->cols : (int) a->rows;
	size_t step = (size_t) MAX(WORK_PER_CALL / ((double) inner * c->cols + 1), 16);

	if (!sgemm)
		sgemm = openblas_symbol("cblas_sgemm");
	for (size_t row = 0; row < c->rows; row += step)
	{
		check_interrupts();
		sgemm(CblasRowMajor, a_op == AS_IS ? CblasNoTrans : CblasTrans,
			  b_op == AS_IS ? CblasNoTrans : CblasTrans, (int) MIN(step, c->rows - row), c->cols,
			  inner, alpha, a_op == AS_IS ? matrix_row(a, row) : a->data + row, a->cols, b->data,
			  b->cols, beta, matrix_row(c, row), c->cols);
	}
}

void
symmetric_eigen(Matrix *matrix, float *values)
{
	Ssyevd *ssyevd = openblas_symbol("ssyevd_");
	ScratchMark mark = scratch_mark();
	int n = matrix->cols;
	int work_size = 1 + 64 * n + 2 * n * n;
	int iwork_size = 3 + 5 * n;
	int info;

	/* LAPACK sorts upwards, so solve for the negated matrix. */
	for (size_t i = 0; i < (size_t) n * n; i++)
		matrix->data[i] = -matrix->data[i];
	ssyevd("V", "U", &n, matrix->data, &n, values, scratch_alloc(work_size, sizeof(float)),
		   &work_size, scratch_alloc(iwork_size, sizeof(int)), &iwork_size, &info, 1, 1);
	if (info != 0)
		fail(OUTSIDE_FAULT, "eigendecomposition did not converge (LAPACK code %d)", info);
	for (int i = 0; i < n; i++)
		values[i] = -values[i];
	scratch_release(mark);
}
