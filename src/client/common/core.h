/* Calls into the core library, whose errors and memory serve one thread. */
#pragma once

#include "base/base.h"

/* As attempt(), from any thread. What the work takes from mem_alloc() is freed at its end. */
bool call_core(void (*work)(void *), void *arg, Failure *failure);
