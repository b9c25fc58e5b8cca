#include "learn/method/method.h"

extern const Method linear_svm_method, kernel_svm_method, knn_method, svm_knn_method, mlp_method;

static const Method *const methods[] = {
	&linear_svm_method, &kernel_svm_method, &knn_method, &svm_knn_method, &mlp_method,
};

const Option method_choice[] = {
	{"method", OPTION_TEXT, "svm", .choices = "svm|kernel-svm|knn|svm-knn|mlp"},
	{0},
};

const Method *
method_named(const char *name)
{
	for (size_t i = 0; i < COUNT_OF(methods); i++)
		if (strcmp(methods[i]->name, name) == 0)
			return methods[i];
	fail(BAD_ARGUMENT, "unknown method \"%s\"", name);
}

const Option *
method_option(const char *name)
{
	const Option *option = option_find(method_choice, name);

	for (size_t i = 0; i < COUNT_OF(methods) && !option; i++)
		option = option_find(methods[i]->options, name);
	return option;
}
