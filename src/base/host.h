/*
 * What the core asks of the program that it is linked into. A host also defines attempt(),
 * ensure(), check_interrupts() and report_progress(). There are two: pg/host.c and standalone.c.
 */
#pragma once

#include "base/base.h"

__attribute__((noreturn)) void host_fail(const Failure *failure);

typedef enum MessageLevel
{
	MESSAGE_DEBUG,
	MESSAGE_NOTICE,
} MessageLevel;

/* It may change the text in place. */
void host_message(MessageLevel level, char *text);

void *host_alloc(size_t size);
void host_free(void *block);

/* What host_alloc() gave for a block from mem_alloc(). It starts before the block. */
void *host_block(const void *block);

/* Runs work(arg), whose mem_alloc() then gives memory that lasts as long as the block does. */
void host_allocate_beside(const void *block, void (*work)(void *), void *arg);

/* A temporary file that the host removes if we fail. */
typedef struct TempFile TempFile;

TempFile *temp_open(void);
void temp_write(TempFile *file, uint64_t offset, const void *data, size_t size);
void temp_read(TempFile *file, uint64_t offset, void *data, size_t size);
void temp_close(TempFile *file);

/* Where the importer executable is installed. */
const char *host_importer_path(void);
