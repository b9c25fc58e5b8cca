/* Sorting that a cancel can interrupt, which qsort() does not allow. */
#pragma once

#include "base/base.h"

/* Into rising order, in time proportional to the count. */
void sort_keys(uint64_t *keys, size_t count);
