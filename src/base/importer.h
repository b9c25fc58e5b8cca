/*
 * Runs a job on untrusted bytes in the importer: a child process that holds the large third-party
 * parsers, and that can do nothing but read its input, compute and reply. The jobs are listed in
 * importer/jobs.c.
 *
 * The child gets the job's name as its argument, and one socket as its standard input and output.
 * It reads a 64-bit size and that many bytes. It writes a ReplyHeader, and then either the result
 * or a Failure.
 */
#pragma once

#include "base/bytes.h"

#define REPLY_MAGIC 0x70736870

typedef struct ReplyHeader
{
	uint32_t magic;
	uint32_t failed;
	uint64_t size; /* at most MAX_VALUE_BYTES */
} ReplyHeader;

/* The time that a job may take: a minute, and a second for each 250 kB. */
static inline double
importer_seconds(size_t input_size)
{
	return 60 + (double) input_size / 250e3;
}

/*
 * Returns what the job returned, in memory from mem_alloc(), or fails as the job did. The caller
 * must validate the result, since a hostile file may have taken the child over. A crash or an
 * overrun is an OUTSIDE_FAULT. However this ends, the child is gone.
 */
Bytes run_importer(const char *job, Bytes input);

/* The same, with another program or deadline. */
Bytes run_importer_at(const char *path, const char *job, Bytes input, double seconds);

/* The result within a whole reply. Fails if the reply is malformed, or tells of a failure. */
Bytes importer_result(ReplyHeader header, Bytes body);
