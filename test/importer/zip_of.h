#pragma once

#include "base/base.h"

/* A ZIP archive of the named members. */
Bytes zip_of(size_t count, const char *const names[], const Bytes contents[]);
