/* What every unit test needs. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#undef fail /* the core has its own */

#include "base/cpu.h"
#include "base/random.h"

#define assert_between(value, low, high)                                                           \
	check_between((double) (value), (double) (low), (double) (high), #value, __FILE__, __LINE__)
#define assert_near(value, expected, tolerance)                                                    \
	assert_between((double) (value) - (double) (expected), -(tolerance), tolerance)

/* work(arg) must call fail() with a message that contains the words. */
#define assert_fails(work, arg, words) check_fails(work, arg, words, __FILE__, __LINE__)

/* Repeats a statement with each set of kernels that this processor can run, ending on the best. */
#define EACH_CPU_LEVEL() for (int level_ = 0; use_cpu_level(level_); level_++)

void check_between(double value, double low, double high, const char *text, const char *file,
				   int line);
void check_fails(void (*work)(void *), void *arg, const char *words, const char *file, int line);
bool use_cpu_level(int level);

/* Standard normal numbers. */
float *random_floats(Rng *rng, size_t count);
double cosine(const float *a, const float *b, size_t count);
