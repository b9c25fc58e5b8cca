/* A multiclass kernel SVM: one two-class SVM for each class against all, or for each pair. */
#pragma once

#include "learn/kernel/gram.h"

/* The options of every method that trains one. */
#define MULTICLASS_OPTION                                                                          \
	{                                                                                              \
		"multiclass", OPTION_TEXT, "ovo", .choices = "ova|ovo"                                     \
	}
#define SIGMA_OPTION                                                                               \
	{                                                                                              \
		"sigma", OPTION_NUMBER, "0", 0, 1e15                                                       \
	}
#define MIN_COST 1e-6
#define MAX_COST 1e6

typedef struct Machine
{
	size_t rows;
	int classes;
	bool pairwise;
	const uint32_t *labels;

	/* [row][class]: the row's weight in that class's SVM, or in the duel of its own with that. */
	float *weights;

	/* [class], or [class][rival], which holds half of the duel's bias from that side. */
	float *biases;
} Machine;

static inline size_t
machine_bias_count(int classes, bool pairwise)
{
	return (size_t) classes * (pairwise ? classes : 1);
}

/* 1 / sigma^2. A sigma of 0 stands for the root of the mean squared distance between vectors. */
float machine_gamma(double sigma, double mean_squared_distance);

/* Untrained, in scratch memory. The labels ascend, and every class has a row. */
Machine machine_create(const uint32_t *labels, size_t rows, int classes, bool pairwise);

/*
 * Trains on the rows that are not skipped, starting from the present weights. skip may be NULL.
 * Progress is reported as `phase`, unless that is NULL.
 */
void machine_train(Machine *machine, const Gram *gram, double c, const bool *skip,
				   const char *phase);

/* Writes each class's margin, from the kernel values between a vector and the rows. */
DECLARE_KERNEL(void, machine_margins, (const Machine *machine, const float *kernel, float *out));
