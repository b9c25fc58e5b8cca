/* A growing array of bytes whose start is in memory and whose rest is in a temporary file. */
#pragma once

#include "base/base.h"

typedef struct Spill Spill;

/* Keeps at most `memory` bytes in memory, allocated as they are appended. */
Spill *spill_create(size_t memory);
void spill_free(Spill *spill);

/* Lowers that limit, if it is higher, and moves what is past it to the file. */
void spill_shrink(Spill *spill, size_t memory);

/* Returns the offset of the new bytes. */
uint64_t spill_append(Spill *spill, const void *data, size_t size);
void spill_overwrite(Spill *spill, uint64_t offset, const void *data, size_t size);

/* Returns the bytes where they lie in memory if it can, and otherwise a copy in `buffer`. */
const void *spill_read(const Spill *spill, uint64_t offset, size_t size, void *buffer);

size_t spill_memory_used(const Spill *spill);
