/*
 * A probability for each label, and the decision that goes with them.
 *
 * Stored as the format version, the labels, the position of the best one plus 1, the familiarity
 * and the probabilities.
 */
#pragma once

#include "learn/method/labels.h"

/* The decision on a view in which the detector found nothing. */
#define NO_LABEL (-1)

typedef struct Scores
{
	Labels labels;
	const float *probabilities; /* they sum to 1 */
	int best;                   /* one of the most probable, or NO_LABEL */
	float familiarity;          /* 0 to 1 */
} Scores;

Bytes scores_encode(const Scores *scores);

/* Validates fully. The result points into the bytes. */
Scores scores_decode(Bytes bytes);

int first_largest(const float *values, int count);
void sort_floats(float *values, size_t count);

/* Scales weights that are not negative to sum to 1, in place, and takes the first largest. */
Scores scores_from_weights(const Labels *labels, float *weights, float familiarity);

/* No decision, no familiarity, and the same probability for every label. */
Scores scores_blank(const Labels *labels);

/* The positions of the labels, best first. */
int *scores_ranking(const Scores *scores);
