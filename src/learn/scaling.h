/*
 * Plain vectors, which no encoder made, come in any unit and about any origin. Before a method sees
 * one, each number x becomes (x - centre) / unit, as option "scaling" says:
 *
 *		none		the numbers stay as they are
 *		uniform		all columns share a unit, so distances keep their ratios
 *		columns		each column has its own, so that all vary alike (standardisation)
 *
 * The last two centre the training vectors, and give them a root mean square length of about 1.
 */
#pragma once

#include "learn/method/method.h"

#define SCALING_NAMES "none|uniform|columns"

typedef struct Scaling
{
	int dim;
	const float *centres; /* NULL for none */
	const float *units;
} Scaling;

/* The least and the greatest length among some vectors. Start one with {INFINITY, 0}. */
typedef struct LengthRange
{
	float least, most;
} LengthRange;

/* What scaling_learn() needs. */
size_t scaling_least_memory(int dim);

/*
 * Learns what the settings' "scaling" names. If they lack it, chooses one for the method, and adds
 * it. `given` are the user's own options.
 */
Scaling scaling_learn(const TrainingSet *set, LengthRange lengths, const Method *method,
					  const Settings *given, Settings *settings);

void scaling_apply(const Scaling *scaling, float *x);

/* Restates a hyperplane between scaled vectors for the vectors as the user gives them. */
void scaling_undo_plane(const Scaling *scaling, float *weights, float *bias);

void write_scaling(Writer *writer, const Scaling *scaling);
Scaling read_scaling(Reader *reader, int dim);
