#include "peers/linear_svm.h"

#include <linear.h>
#include <vl/svm.h>

LinearProblem
linear_problem(Matrix vectors, const uint32_t *labels, int classes, double c)
{
	int planes = classes == 2 ? 1 : classes, dim = vectors.cols;
	LinearProblem problem = {vectors, labels, planes, c};

	problem.solution = (Matrix){planes, dim + 1, mem_zero(planes * (dim + 1), sizeof(float))};
	problem.sparse_rows = mem_alloc(vectors.rows, sizeof(struct feature_node *));
	for (size_t row = 0; row < vectors.rows; row++)
	{
		struct feature_node *node = mem_alloc(dim + 2, sizeof(*node));

		problem.sparse_rows[row] = node;
		for (int i = 0; i < dim; i++)
			if (matrix_row(&vectors, row)[i] != 0)
				*node++ = (struct feature_node){i + 1, matrix_row(&vectors, row)[i]};
		node[0] = (struct feature_node){dim + 1, 1};
		node[1].index = -1;
	}
	return problem;
}

static double *
signs(const LinearProblem *problem, int plane)
{
	double *y = mem_alloc(problem->vectors.rows, sizeof(double));

	for (size_t row = 0; row < problem->vectors.rows; row++)
		y[row] = (int) problem->labels[row] == plane ? 1 : -1;
	return y;
}

static void
stay_quiet(const char *message)
{
}

void
liblinear_solve(void *arg)
{
	LinearProblem *problem = arg;
	struct parameter parameter = {L2R_L1LOSS_SVC_DUAL, problem->tolerance, problem->c};

	set_print_string_function(stay_quiet);
	for (int plane = 0; plane < problem->planes; plane++)
	{
		struct problem theirs = {(int) problem->vectors.rows, problem->solution.cols,
								 signs(problem, plane), problem->sparse_rows, 1};
		struct model *model = train(&theirs, &parameter);

		for (int i = 0; i < theirs.n; i++)
			matrix_row(&problem->solution, plane)[i] = (float) (model->label[0] * model->w[i]);
		free_and_destroy_model(&model);
		mem_free(theirs.y);
	}
}

void
vl_svm_solve(void *arg)
{
	LinearProblem *problem = arg;
	const Matrix *vectors = &problem->vectors;
	VlSvmDataset *data =
		vl_svmdataset_new(VL_TYPE_FLOAT, vectors->data, vectors->cols, vectors->rows);

	for (int plane = 0; plane < problem->planes; plane++)
	{
		float *solution = matrix_row(&problem->solution, plane);
		double *y = signs(problem, plane);
		VlSvm *svm = vl_svm_new_with_dataset(VlSvmSolverSdca, data, y,
											 1 / (problem->c * (double) vectors->rows));

		vl_svm_set_epsilon(svm, problem->tolerance);
		vl_svm_set_max_num_iterations(svm, 1000 * vectors->rows);
		vl_svm_train(svm);
		for (int i = 0; i < vectors->cols; i++)
			solution[i] = (float) vl_svm_get_model(svm)[i];
		solution[vectors->cols] = (float) vl_svm_get_bias(svm);
		vl_svm_delete(svm);
		mem_free(y);
	}
	vl_svmdataset_delete(data);
}

double
linear_objective(const LinearProblem *problem)
{
	int dim = problem->vectors.cols;
	double objective = 0;

	for (int plane = 0; plane < problem->planes; plane++)
	{
		const float *w = matrix_row(&problem->solution, plane);

		for (int i = 0; i <= dim; i++)
			objective += (double) w[i] * w[i] / 2;
		for (size_t row = 0; row < problem->vectors.rows; row++)
		{
			double margin = w[dim];

			for (int i = 0; i < dim; i++)
				margin += (double) w[i] * matrix_row(&problem->vectors, row)[i];
			objective +=
				problem->c * fmax(0, 1 - ((int) problem->labels[row] == plane ? margin : -margin));
		}
	}
	return objective;
}
