/*
 * How like the training data a vector is, from 0 to 1, whatever the method:
 *
 *		familiarity = sigmoid(logit(p) / 2 - z - threshold)
 *
 * p is the probability that the vector is of its best class, judged for that class alone: unlike
 * the probabilities that users see, these need not sum to 1, so all can be low. z is its distance
 * to that class's nearest prototype, in standard deviations above that of the held-out rows. The
 * threshold puts at least nine in ten held-out rows above 0.5.
 *
 * Prototypes are k-means centres of sketches: vectors folded, with random signs, to at most 512
 * numbers, which keeps distances to about 3%.
 */
#pragma once

#include "learn/method/method.h"

typedef struct Familiarity
{
	int dim, classes;
	int per_class;
	const uint32_t *counts;  /* of each class's prototypes */
	const float *prototypes; /* [class][per_class][sketch] */
	float usual, spread;     /* of the distance */
	float threshold;
	const float *signs;
} Familiarity;

/* The most that familiarity_train() appends. It needs as much again while it runs. */
size_t familiarity_bytes(const TrainingSet *set);

/* The calibration is what the method's training on this set returned. */
void familiarity_train(const TrainingSet *set, const Calibration *calibration, Writer *model);

/* Validates fully. The result points into the bytes. */
Familiarity familiarity_decode(Reader *reader, int dim, int classes);

/* The probabilities are the method's for x. */
float familiarity_of(const Familiarity *familiarity, const float *x, const float *probabilities);
