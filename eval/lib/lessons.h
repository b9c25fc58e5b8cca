/* Examples for a net of src/segment/net.h, and the fitting of its weights. */
#pragma once

#include "base/base.h"
#include "segment/net.h"

/* Start one with {number of clues}. */
typedef struct Lessons
{
	int clues;
	size_t count, capacity;
	float *rows; /* the clues, the truth and the importance of each, from malloc() */

	/* How they are fitted. Each of these may be left 0. */
	size_t steps;  /* else in proportion to the count */
	float jitter;  /* each clue is disturbed by this share of its deviation */
	unsigned seed; /* another gives another net, to average with */
} Lessons;

/* The truth is from 0 to 1. */
void lessons_add(Lessons *lessons, const float *clues, double truth, double importance);

/* Minimises the logistic loss by Adam with weight decay (Loshchilov and Hutter 2019). */
void lessons_fit(const Lessons *lessons, float *weights);

/* As the body of a C array. */
void write_weights(const char *path, const float *weights, int count);
