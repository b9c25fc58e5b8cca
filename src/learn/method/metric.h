/*
 * The distance that a method uses, as a linear map of its vectors.
 *
 * The learned one is within-class covariance normalisation (Hatch, Kajarekar and Stolcke 2006):
 * |x - y|^2 becomes (x - y)' S^-1 (x - y), where S is the covariance of rows about their class's
 * mean, shrunk towards a sphere. Directions in which views of one object differ then count less.
 */
#pragma once

#include "learn/method/method.h"

/* 'auto' learns one if the vectors are short and it finds more held-out rows' classes. */
#define METRIC_OPTION(fallback)                                                                    \
	{                                                                                              \
		"metric", OPTION_TEXT, fallback, .choices = "euclidean|learned|auto"                       \
	}

typedef struct Metric
{
	int dim;
	const float *centre;
	const float *map; /* dim rows; NULL for the Euclidean distance */
} Metric;

typedef void TrainFunction(const TrainingSet *set, const Settings *settings, size_t memory,
						   Writer *model);

/* Appends the metric, and then what `train` makes of the mapped rows. */
void metric_train(TrainFunction *train, const TrainingSet *set, const Settings *settings,
				  size_t memory, Writer *model);

Metric metric_read(Reader *model, int dim);

/* x itself, or its image in scratch memory. */
const float *metric_apply(const Metric *metric, const float *x);
