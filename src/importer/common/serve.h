/* The child's side of the exchange that base/importer.h describes. */
#pragma once

#include "importer/common/request.h"

/*
 * Enters the sandbox, reads the request, runs the job on it, replies and exits. `base_memory` is
 * the address space for the smallest file, the program's own libraries included.
 */
__attribute__((noreturn)) void serve(Job *job, size_t base_memory);

/* The body of main(). It serves if the extension started it, and else says what it is. */
int serve_if_started(int argc, Job *job, size_t base_memory);
