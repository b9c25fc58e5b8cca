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

#include "learn/linear/screening.h"

#define MAX_BATCH SCREENING_PLANES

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
	int planes; /* in all batches */
	double c;
	double bias_multiplier;
	int max_passes;
	uint64_t seed;
} HingeProblem;

typedef struct HingeSolver HingeSolver;

/* The fewest bytes that a solver needs. Of the problem, only the sizes are read. */
size_t hinge_least_memory(const HingeProblem *problem);

/* More memory makes for larger batches. The solver is in scratch memory, and must also be freed. */
HingeSolver *hinge_create(const HingeProblem *problem, size_t spare_memory);
void hinge_free(HingeSolver *solver);

/* The most planes that a batch can have. */
int hinge_batch(const HingeSolver *solver);

/* Starts a batch from zero. The weights of these planes last until the next one starts. */
void hinge_begin(HingeSolver *solver, Plane *planes, int count);

/*
 * Goes on from the last solution. With rows left out, or with many planes and a wide epsilon, it
 * settles for a rough one, whose gap ignores the rows that shrinking set aside. Raises trace[pass],
 * if there is a trace, to the largest gap of any plane in that pass.
 */
void hinge_solve(HingeSolver *solver, const bool *left_out, double epsilon, float *trace,
				 const char *phase);
