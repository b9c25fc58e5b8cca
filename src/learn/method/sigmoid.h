/*
 * Margins to probabilities (Platt 1999): p = 1 / (1 + exp(-(slope * margin + offset))), fitted by
 * maximum likelihood to targets that stop short of 0 and 1 by one imagined example of each kind.
 */
#pragma once

#include "learn/method/training_set.h"

typedef struct Sigmoid
{
	float slope; /* positive, so that a larger margin is never less probable */
	float offset;
} Sigmoid;

/* Any count will do, 0 included. */
Sigmoid sigmoid_fit(const float *margins, const bool *positive, size_t count);

/* The most rows that a sigmoid is fitted on. */
#define MOST_VALIDATION_ROWS 500

/* A sigmoid, and the probability that it gives the best class of each row that it was fitted on. */
typedef struct Calibration
{
	Sigmoid sigmoid;
	float confidences[MOST_VALIDATION_ROWS];
} Calibration;

/* One sigmoid for all classes. margins has a number for each class, for each of these rows. */
Calibration sigmoid_calibrate(const TrainingSet *set, const uint32_t *rows, size_t count,
							  const float *margins);

/* From 0 to 1 for any margin but NaN. */
float sigmoid_apply(Sigmoid sigmoid, float margin);

void write_sigmoid(Writer *writer, Sigmoid sigmoid);
Sigmoid read_sigmoid(Reader *reader);
