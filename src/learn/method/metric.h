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

/* A training set as its metric sees it. */
typedef struct MappedSet
{
	TrainingSet set;
	size_t memory; /* what its rows leave for the method */
	Spill *rows;   /* NULL if they are the original ones */
	ScratchMark mark;
} MappedSet;

/* Appends the metric that the settings ask for. metric_end() frees the result. */
MappedSet metric_begin(const TrainingSet *set, const Settings *settings, size_t memory,
					   Writer *model);
void metric_end(const MappedSet *mapped);

/* As a Method's least_memory, for what a metric adds. It is 0 for a method that has none. */
size_t metric_least_memory(const TrainingSet *set, const Settings *settings, size_t *model_bytes);

Metric metric_read(Reader *model, int dim);

/* x itself, or its image in scratch memory. */
const float *metric_apply(const Metric *metric, const float *x);
