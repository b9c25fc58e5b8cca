#include "peers/libsvm.h"

struct svm_problem
libsvm_problem(const Clusters *clusters)
{
	const Matrix *vectors = &clusters->vectors;
	struct svm_problem problem = {(int) vectors->rows, mem_alloc(vectors->rows, sizeof(double)),
								  mem_alloc(vectors->rows, sizeof(void *))};

	for (size_t r = 0; r < vectors->rows; r++)
	{
		problem.y[r] = clusters->labels[r];
		problem.x[r] = mem_alloc(vectors->cols + 1, sizeof(struct svm_node));
		for (int i = 0; i < vectors->cols; i++)
			problem.x[r][i] = (struct svm_node){i + 1, matrix_row(vectors, r)[i]};
		problem.x[r][vectors->cols].index = -1;
	}
	return problem;
}

static void
be_quiet(const char *text)
{
}

struct svm_model *
libsvm_train(const struct svm_problem *problem, double sigma, double c)
{
	struct svm_parameter parameters = {.svm_type = C_SVC,
									   .kernel_type = RBF,
									   .gamma = 1 / (sigma * sigma),
									   .cache_size = 200,
									   .eps = 1e-3,
									   .C = c,
									   .shrinking = 1};

	svm_set_print_string_function(be_quiet);
	return svm_train(problem, &parameters);
}
