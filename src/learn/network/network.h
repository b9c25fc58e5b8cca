/*
 * A network with one hidden layer, and back-propagation (Rumelhart, Hinton and Williams 1986):
 *
 *		h = max(0, W x + b),   p = softmax(V h + c),   loss = -log p[label]
 */
#pragma once

#include "base/base.h"

typedef struct Network
{
	int inputs, hidden, outputs;
	float *parameters; /* W, b, V and c, one after another, with a row for each unit */
} Network;

size_t network_size(const Network *network);

/* Random weights that keep the variance at 1 from layer to layer, for inputs of this length. */
void network_randomise(const Network *network, float input_length, uint64_t seed);

/* Writes log(p / (1 - p)) for each class. */
void network_log_odds(const Network *network, const float *x, float *out);

/*
 * Returns the mean loss of a batch. The gradient, laid out as the parameters are, becomes `keep`
 * times what it was plus that of the loss.
 */
double network_backpropagate(const Network *network, const Matrix *batch, const uint32_t *labels,
							 float keep, float *gradient);
