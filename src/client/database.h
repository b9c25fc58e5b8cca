/* Connections and statements. Whatever goes wrong here is fatal. */
#pragma once

#include "client/client.h"

#include <libpq-fe.h>

/* As psql would. It asks for a password at most once, however often it is called. */
PGconn *connect_to(const Arguments *arguments);

/* With text parameters, which end with NULL. */
PGresult *run(PGconn *connection, const char *sql, ...) __attribute__((sentinel));

/* The first field of the first row, from malloc(); or NULL if there is none. Frees the result. */
char *first_field(PGresult *result);

/* The message and hint of a failed statement on one line, from malloc(). */
char *error_of(PGconn *connection, const PGresult *result);

/* Quoted names, for use in SQL. */
char *extension_schema(PGconn *connection);
char *quoted_name(PGconn *connection, const char *name); /* as SQL would read it: a, a.b or "A" */
