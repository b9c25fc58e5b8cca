/* Connections and statements. Whatever goes wrong here is fatal. */
#pragma once

#include "client/common/arguments.h"

#include <libpq-fe.h>

/*
 * As psql would. It asks for a password at most once, however often it is called. The server's
 * notices become warnings; a thread needs a receiver of its own for them.
 */
PGconn *connect_to(const Arguments *arguments);

/* With the password that was typed before, if any. This one returns even if it fails. */
PGconn *try_to_connect(const Arguments *arguments);

/* With text parameters, which end with NULL. */
PGresult *run(PGconn *connection, const char *sql, ...) __attribute__((sentinel));

/* The first field of the first row, from malloc(); or NULL if there is none. Frees the result. */
char *first_field(PGresult *result);

/* Whether a boolean field is true. */
bool field_is_true(const PGresult *rows, int row, int column);

/* A field's text within the result, or NULL for a null. */
const char *field_or_null(const PGresult *rows, int row, int column);

/* Whether the statement failed with a SQLSTATE that starts like this. */
bool failed_with(const PGresult *result, const char *state);

/* The message, detail and hint of a failed statement on one line, from malloc(). */
char *error_of(PGconn *connection, const PGresult *result);

/* Quotes a name as SQL would read it: a, a.b or "A". */
char *quoted_name(PGconn *connection, const char *name);

/* Whether a table or view, given by its quoted name, is there and has the column. */
bool has_column(PGconn *connection, const char *table, const char *column);

/* The table that a command works on. Its names are quoted. */
typedef struct Target
{
	const char *schema; /* of the extension */
	const char *table;
	const Kind *kind;
	const char *literal; /* the table's name as a string constant */
} Target;

/* Either may be NULL. With no kind given, a table that is there tells its kind by its columns. */
Target find_target(PGconn *connection, const char *table, const Kind *given);
