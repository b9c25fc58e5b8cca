/*
 * Sends files in batches, each in one round trip of libpq's pipeline mode. Every statement is a
 * transaction of its own, so a bad file costs only itself, and a load may be stopped at any time.
 */
#pragma once

#include "client/database.h"
#include "client/library.h"

#include <stdatomic.h>

/* Every statement takes all of these, in this order. */
typedef enum Parameter
{
	FOLDER,
	PATH,
	LABEL,
	STAMP,
	DIGEST,
	DATA,
	ERROR_TEXT,
	ENCODER,
	DURABLE, /* whether the commit waits for the disk: "off", or NULL for the server's setting */
	PARAMETER_COUNT,
} Parameter;

typedef enum Statement
{
	STORE,
	STORE_FAILURE,
	TOUCH, /* brings the stamp and the label up to date */
	EMBED,
	EMBED_FAILURE,
	STATEMENT_COUNT,
} Statement;

typedef struct Upload
{
	const Arguments *arguments;
	const char *folder;
	const char *encoder; /* as the table records it */
	uint64_t options_hash;
	char *sql[STATEMENT_COUNT];
	File **files; /* those with something to do */
	size_t count;
	atomic_size_t next, stored, embedded;
	atomic_size_t failed, lost; /* files with any error, and those of them that were not stored */
} Upload;

/* Takes batches until none is left. Several threads may do so, each with its own connection. */
void upload_files(Upload *upload, PGconn *connection);
