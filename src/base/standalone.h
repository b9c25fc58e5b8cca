/* The host for programs other than the server: the importer, the client, tests and benchmarks. */
#pragma once

#include "base/base.h"

/* Frees all that this program has from mem_alloc() and scratch_alloc(). */
void standalone_reset(void);

/* If set, it gets the text of each notice(). */
extern void (*standalone_on_notice)(const char *text);
