/* LIBLINEAR and VLFeat's SVM on one-against-all hinge problems with a bias multiplier of 1. */
#pragma once

#include "base/base.h"

typedef struct LinearProblem
{
	Matrix vectors;
	const uint32_t *labels;
	int planes; /* one for each class, or 1 for two classes */
	double c;
	double tolerance; /* in the peer's own terms */

	/* The result: for each plane, its weights and then its bias. */
	Matrix solution;

	struct feature_node **sparse_rows;
} LinearProblem;

/* Converts the vectors to each peer's form, so that a benchmark does not time that. */
LinearProblem linear_problem(Matrix vectors, const uint32_t *labels, int classes, double c);

/* The argument is a LinearProblem. */
void liblinear_solve(void *arg);
void vl_svm_solve(void *arg);

/* Of the problem's solution, summed over planes, in double precision. */
double linear_objective(const LinearProblem *problem);
