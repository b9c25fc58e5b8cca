/* The machine's limits: loops that do nothing but multiply and add, or read memory. */
#pragma once

#include "base/base.h"
#include "base/cpu.h"

/* At least `count` multiply-adds on registers. The results only keep the work from being cut. */
DECLARE_KERNEL(float, bare_multiply_adds, (size_t count, bool narrow));

/* size is a multiple of 256 bytes. */
DECLARE_KERNEL(int32_t, bare_read, (const void *data, size_t size));
