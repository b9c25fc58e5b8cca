/*
 * A perceptron with one hidden layer, which weighs clues where no short rule would do:
 *
 *		log odds = c + sum over units j of v_j max(0, b_j + sum over clues i of w_ij x_i)
 *
 * Its weights are the rows of w, then b, v and c. eval/lib/lessons.c fits them.
 */
#pragma once

#include "base/base.h"

#define NET_UNITS 40
#define NET_WEIGHTS(clues) (((clues) + 2) * NET_UNITS + 1)

/* Also writes the NET_UNITS hidden values. */
float net_forward(const float *weights, const float *clues, int count, float *hidden);

#define MOST_ODDS 30

/* Within MOST_ODDS of 0, and the least if a clue is no number. */
static inline float
net_odds(const float *weights, const float *clues, int count)
{
	float hidden[NET_UNITS], odds = net_forward(weights, clues, count, hidden);

	return CLAMP(odds, -MOST_ODDS, MOST_ODDS);
}

/* A ratio of lengths or counts, as a clue of moderate size whatever they are. */
static inline float
log_ratio(double value, double unit)
{
	return logf((float) CLAMP(value / unit, 0, 1e3) + 0.05F);
}
