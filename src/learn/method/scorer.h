/* The way from a vector to probabilities: through a metric, a method's margins and a sigmoid. */
#pragma once

#include "learn/method/margins.h"
#include "learn/method/metric.h"

typedef struct Scorer
{
	MarginFunction *margins;
	int classes;
	Metric metric;
	Sigmoid sigmoid;
} Scorer;

/* A Method's score, for a model whose first member is a Scorer. */
void scorer_score(const void *model, const float *x, float *probabilities);
