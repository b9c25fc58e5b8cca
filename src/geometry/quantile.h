/* Quantiles, for estimates that a few wild values must not move. */
#pragma once

#include "base/base.h"

/* The value below which that share of the values lies. There is at least one, and none is NaN. */
float quantile(const float *values, size_t count, double share);
