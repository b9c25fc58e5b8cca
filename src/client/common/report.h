/* Messages and the progress bar. Any thread may use them. */
#pragma once

#include "base/base.h"

/* These two take a line of their own on standard error, whatever the progress bar shows. */
void warn(const char *format, ...) PRINTF_LIKE(1);
__attribute__((noreturn)) void die(const char *format, ...) PRINTF_LIKE(1);

/* A bar on standard error, if that is a terminal. */
void progress_start(size_t total, bool quiet);
void progress_advance(void);
void progress_end(void);

double seconds_now(void);
