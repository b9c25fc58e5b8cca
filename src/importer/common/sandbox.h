#pragma once

#include "base/base.h"

/*
 * From here on this process can read its standard input, write its standard output, compute and
 * exit. It has memory and time in proportion to its input, and dies with its parent. Fails if the
 * kernel will not enforce that. Returns false if the server's own limit leaves it less memory.
 */
bool enter_sandbox(size_t input_size, size_t base_memory);
