/* LIBSVM's C-SVC with the Gaussian kernel. */
#pragma once

#include <libsvm/svm.h>

#include "support/clusters.h"

struct svm_problem libsvm_problem(const Clusters *clusters);

/* The model points into the problem. */
struct svm_model *libsvm_train(const struct svm_problem *problem, double sigma, double c);
