/*
 * One against one: a class's margin is the least by which it beats another. A class that wins every
 * duel, and so has most votes, is the only one with a positive margin; where none does, the class
 * whose worst defeat is narrowest comes first.
 */
#pragma once

#include "base/base.h"
#include "base/cpu.h"

/* Class a beats b by leads[a][b] - leads[b][a], so one triangle may be left at zero. */
DECLARE_KERNEL(void, duel_margins, (const float *leads, int classes, float *out));
