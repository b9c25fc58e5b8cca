/*
 * How like the training data a vector is, whatever the method. Two signs count: the method's
 * probability p for the best class before the classes are made to sum to 1, and the distance to
 * that class's nearest prototype, as a z-score among held-out rows:
 *
 *		familiarity = sigmoid(logit(p) / 2 - z - threshold)
 *
 * The threshold puts nine in ten held-out rows above 0.5.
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

/* The method's training has filled in the set's confidences. */
void familiarity_train(const TrainingSet *set, Writer *model);

/* Validates fully. The result points into the bytes. */
Familiarity familiarity_decode(Reader *reader, int dim, int classes);

/* The probabilities are the method's for x. */
float familiarity_of(const Familiarity *familiarity, const float *x, const float *probabilities);
