/* An encoder from arrays that were learned elsewhere. */
#pragma once

#include "base/settings.h"

/* An array that was not given has no rows. */
typedef struct EncoderArrays
{
	Matrix means;     /* a row for each word */
	Matrix variances; /* likewise, for a mixture */
	Matrix priors;    /* one row, for a mixture */
	Matrix axes;      /* of a PCA, a row for each */
	Matrix centre;    /* one row: what the PCA subtracts */
} EncoderArrays;

/* Returns a shape_encoder value. Unless the options say otherwise, its recipe is the thesis's. */
Bytes encoder_assemble(const EncoderArrays *arrays, const Settings *options, bool photo);
