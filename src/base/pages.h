/* A large block is new to the process, and faulting in its pages can cost more than filling it. */
#pragma once

#include "base/base.h"

#define HUGE_PAGE ((size_t) 2 << 20)

/* Asks for huge pages within the block, if it is large enough to hold some. Only a hint. */
void prefer_huge_pages(void *block, size_t size);

/* The same for a block that is about to be filled, whose pages are also fetched in one step. */
void prepare_to_fill(void *block, size_t size);
