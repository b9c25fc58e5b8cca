/*
 * Extrema of a response over position and scale, for SIFT and SURF. A sample that beats its 26
 * neighbours is moved to the stationary point of the quadratic through them (Brown and Lowe 2002).
 */
#pragma once

#include "base/cpu.h"
#include "image/image.h"

/* Images of one size, in order of scale. */
typedef struct Stack
{
	const Image *images;
	int layers;

	/* Layer i is image i + 1 less image i, and minima count too. Otherwise it is image i. */
	bool differences;
} Stack;

typedef struct Extremum
{
	float x, y, layer;
	float value;
	float trace, determinant; /* of the Hessian in x and y */
} Extremum;

/* Calls found() for each extremum whose value is greater in magnitude than the threshold. */
void find_extrema(const Stack *stack, float threshold,
				  void (*found)(const Extremum *extremum, void *arg), void *arg);

/* Writes the columns of one row's extreme samples beyond the threshold, and counts them. */
DECLARE_KERNEL(int, extreme_samples,
			   (const Stack *stack, int layer, int y, float threshold, int *columns));

static inline float
stack_sample(const Stack *stack, int x, int y, int layer)
{
	float value = image_row(&stack->images[layer], y)[x];

	return stack->differences ? image_row(&stack->images[layer + 1], y)[x] - value : value;
}
