/* Arrays of numbers within a stored value. Both fail unless all are finite. */
#pragma once

#include "base/bytes.h"

const float *read_floats(Reader *reader, size_t count);
const uint16_t *read_halves(Reader *reader, size_t count);
