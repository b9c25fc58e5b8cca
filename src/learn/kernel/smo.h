/*
 * The dual of a two-class kernel SVM. With targets y = +1 or -1, and weights w = y alpha, it
 *
 *		maximises  y.w - w'Kw / 2		where  sum(w) = 0  and  0 <= y w <= C
 *
 * and decides by the sign of  sum(w K(x, .)) + bias.
 *
 * Sequential minimal optimisation (Platt 1998) moves one pair at a time, chosen for its
 * second-order gain (Fan, Chen and Lin 2005). A large problem is solved a working set at a time
 * (Joachims 1999), so that kernel values come in blocks, as matrix products.
 */
#pragma once

#include "learn/kernel/gram.h"

/* A problem of this many rows or fewer is solved in one piece. */
#define WORKING_SET 512

typedef struct Dual
{
	size_t size;
	uint32_t *positions; /* in the Gram matrix, ascending */
	bool *positive;
	double *weights; /* any feasible start, and then the solution */
	double c;
} Dual;

/* Returns the bias. */
float dual_solve(const Dual *dual, const Gram *gram);

static inline double
dual_room_above(const Dual *dual, size_t i)
{
	return (dual->positive[i] ? dual->c : 0) - dual->weights[i];
}

static inline double
dual_room_below(const Dual *dual, size_t i)
{
	return dual->weights[i] + (dual->positive[i] ? 0 : dual->c);
}

/*
 * Steps until the gradient y - Kw, padded as a row of the block K is, of no weight that can rise
 * exceeds that of one that can fall by more than the tolerance.
 */
DECLARE_KERNEL(void, smo_steps,
			   (const Dual *dual, const float *block, float *gradient, float tolerance));
