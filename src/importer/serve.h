/* The child's side of the exchange that base/importer.h describes. */
#pragma once

#include "base/base.h"

/* Enters the sandbox, reads the input, runs the job on it, replies and exits. */
__attribute__((noreturn)) void serve(const char *name, Bytes (*run)(const char *name, Bytes input));
