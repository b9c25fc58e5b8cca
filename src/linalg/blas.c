#include "linalg/blas.h"

#include <cblas.h>
#include <dlfcn.h>
#include <stdlib.h>

/* Multiply-adds between checks for a cancel. */
#define WORK_PER_CALL 2e9

typedef void Ssyevd(const char *job, const char *triangle, const int *n, float *a, const int *lda,
					float *values, float *work, const int *work_size, int *iwork,
					const int *iwork_size, int *info, size_t job_length, size_t triangle_length);

static struct
{
	__typeof__(openblas_get_num_threads) *get_threads;
	__typeof__(openblas_set_num_threads) *set_threads;
	__typeof__(cblas_sgemm) *sgemm;
	Ssyevd *ssyevd; /* found last */
} blas;

static void *
require_loaded(void *address)
{
	if (!address)
		fail_hint(OUTSIDE_FAULT, "Install OpenBLAS on the server.", "could not load OpenBLAS: %s",
				  dlerror());
	return address;
}

/*
 * OpenBLAS starts its threads when it is loaded, unless the environment says otherwise; loading it
 * here also spares the connections that never train.
 */
static void
load_openblas(void)
{
	if (blas.ssyevd)
		return;
	setenv("OPENBLAS_NUM_THREADS", "1", 1);

	void *library = require_loaded(dlopen("libopenblas.so.0", RTLD_LAZY | RTLD_LOCAL));

	blas.get_threads = require_loaded(dlsym(library, "openblas_get_num_threads"));
	blas.set_threads = require_loaded(dlsym(library, "openblas_set_num_threads"));
	blas.sgemm = require_loaded(dlsym(library, "cblas_sgemm"));
	blas.ssyevd = require_loaded(dlsym(library, "ssyevd_"));
}

/*
 * More threads would round differently, and so train another model. The environment does not reach
 * the OpenMP build, nor a library that another extension has loaded, whose count is given back
 * after each call. Returns the count that was in force.
 */
static int
use_threads(int count)
{
	load_openblas();

	int before = blas.get_threads();

	if (before != count)
		blas.set_threads(count);
	return before;
}

void
matrix_multiply(float alpha, const Matrix *a, Orientation a_op, const Matrix *b, Orientation b_op,
				float beta, Matrix *c)
{
	int inner = a_op == AS_IS ? a->cols : (int) a->rows;
	size_t step = (size_t) MAX(WORK_PER_CALL / ((double) inner * c->cols + 1), 16);

	for (size_t row = 0; row < c->rows; row += step)
	{
		check_interrupts();

		int threads = use_threads(1);

		blas.sgemm(CblasRowMajor, a_op == AS_IS ? CblasNoTrans : CblasTrans,
				   b_op == AS_IS ? CblasNoTrans : CblasTrans, (int) MIN(step, c->rows - row),
				   c->cols, inner, alpha, a_op == AS_IS ? matrix_row(a, row) : a->data + row,
				   a->cols, b->data, b->cols, beta, matrix_row(c, row), c->cols);
		use_threads(threads);
	}
}

void
symmetric_eigen(Matrix *matrix, float *values)
{
	ScratchMark mark = scratch_mark();
	int n = matrix->cols;
	int work_size = 1 + 64 * n + 2 * n * n;
	int iwork_size = 3 + 5 * n;
	float *work = scratch_alloc(work_size, sizeof(float));
	int *iwork = scratch_alloc(iwork_size, sizeof(int));
	int info;

	/* LAPACK sorts upwards, so solve for the negated matrix. */
	for (size_t i = 0; i < (size_t) n * n; i++)
		matrix->data[i] = -matrix->data[i];

	int threads = use_threads(1);

	blas.ssyevd("V", "U", &n, matrix->data, &n, values, work, &work_size, iwork, &iwork_size, &info,
				1, 1);
	use_threads(threads);
	if (info != 0)
		fail(OUTSIDE_FAULT, "eigendecomposition did not converge (LAPACK code %d)", info);
	for (int i = 0; i < n; i++)
		values[i] = -values[i];
	scratch_release(mark);
}
