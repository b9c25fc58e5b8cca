#include "support/unit.h"

void
check_between(double value, double low, double high, const char *text, const char *file, int line)
{
	if (value >= low && value <= high)
		return;
	print_error("%s is %.9g, not between %.9g and %.9g\n", text, value, low, high);
	_fail(file, line);
}

void
check_fails(void (*work)(void *), void *arg, const char *words, const char *file, int line)
{
	Failure failure = {.message = "no failure"};

	if (!attempt(work, arg, &failure) && strstr(failure.message, words))
		return;
	print_error("expected \"%s\", got \"%s\"\n", words, failure.message);
	_fail(file, line);
}

bool
use_cpu_level(int level)
{
	if (level > (int) cpu_best_level())
		return false;
	cpu_level = (CpuLevel) level;
	return true;
}

float *
random_floats(Rng *rng, size_t count)
{
	float *values = mem_alloc(count, sizeof(float));

	for (size_t i = 0; i < count; i++)
		values[i] = (float) rng_normal(rng);
	return values;
}

double
cosine(const float *a, const float *b, size_t count)
{
	double ab = 0, aa = 0, bb = 0;

	for (size_t i = 0; i < count; i++)
	{
		ab += (double) a[i] * b[i];
		aa += (double) a[i] * a[i];
		bb += (double) b[i] * b[i];
	}
	return ab / sqrt(aa * bb);
}
