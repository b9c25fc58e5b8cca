/* The SQL that turns a file into a value. */
#pragma once

#include "client/common/database.h"

#include <jansson.h>

/* The reader's options on the command line, as strings. An empty one takes an option back. */
json_t *given_options(const Arguments *arguments);

/* Each is SQL, such as "$1". */
typedef struct FileInSql
{
	const char *data;
	const char *name;      /* from format_hint() */
	const char *main_name; /* NULL unless the data is an archive from parcel_pack() */
} FileInSql;

/* Both are from malloc(). */
char *reader_call(PGconn *connection, const char *schema, const Kind *kind, json_t *given,
				  FileInSql file);
char *format_hint(const char *path);
