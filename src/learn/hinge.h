/*
 * Binary linear SVMs, several in each pass over the rows. With labels y = +-1, and the bias
 * multiplier B appended to every x, each minimises
 *
 *		|w|^2 / 2 + C sum max(0, 1 - y w.x)
 *
 * by coordinate descent on the dual with shrinking (Hsieh et al. 2008), until the duality gap is
 * at most epsilon times the objective. No plane's result depends on the others in its batch.
 */
#pragma once

#include "learn/method.h"

#define MAX_BATCH 64

/* In place of a negative class: all the others. */
#define THE_REST (-1)

/* The hyperplane between one class and another, or all others. */
typedef struct Plane
{
	int positive, negative;

	/* The results. The margin of x is weights.x + bias. */
	float *weights;
	float bias;
	float objective;
	float gap; /* as a share of the objective */
	int passes;
} Plane;

typedef struct HingeProblem
{
	const TrainingSet *set;
	double c;
	double bias_multiplier;
	int max_passes;
	uint64_t seed;
} HingeProblem;

typedef struct HingeSolver HingeSolver;

/* The bytes that a solver needs for batches of this many planes. */
size_t hinge_memory(const TrainingSet *set, int batch);

/* The solver is in scratch memory. */
HingeSolver *hinge_create(const HingeProblem *problem, int batch);

/* Starts a batch from zero. The weights of these planes last until the next one starts. */
void hinge_begin(HingeSolver *solver, Plane *planes, int count);

/*
 * Goes on from the last solution. With rows left out, it settles for a rough one, whose gap ignores
 * the rows that shrinking set aside. Raises trace[pass], if there is a trace, to the largest gap of
 * any plane in that pass.
 */
void hinge_solve(HingeSolver *solver, const bool *left_out, double epsilon, float *trace,
				 const char *phase);

/* The margin of a row as it is stored. */
float plane_margin(const Plane *plane, const TrainingSet *set, const void *row);

static inline bool
plane_sees(const Plane *plane, uint32_t label)
{
	return plane->negative == THE_REST || (int) label == plane->positive ||
		   (int) label == plane->negative;
}
