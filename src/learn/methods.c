#include "learn/methods.h"

extern const Method linear_svm_method, kernel_svm_method, knn_method, svm_knn_method, mlp_method;

static const void *const methods[] = {
	&linear_svm_method, &kernel_svm_method, &knn_method, &svm_knn_method, &mlp_method, NULL,
};

const MethodTable classifier_table = {"method", 1, methods};
