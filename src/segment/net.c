#include "segment/net.h"

float
net_forward(const float *weights, const float *clues, int count, float *restrict hidden)
{
	const float *biases = weights + (ptrdiff_t) count * NET_UNITS, *outputs = biases + NET_UNITS;
	float odds = outputs[NET_UNITS];

	memcpy(hidden, biases, sizeof(float[NET_UNITS]));
	for (int i = 0; i < count; i++, weights += NET_UNITS)
		for (int j = 0; j < NET_UNITS; j++)
			hidden[j] += weights[j] * clues[i];
	for (int j = 0; j < NET_UNITS; j++)
	{
		hidden[j] = hidden[j] < 0 ? 0 : hidden[j];
		odds += outputs[j] * hidden[j];
	}
	return odds;
}
