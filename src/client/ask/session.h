/* Statements that are cancelled once nobody waits for them, and their rows as JSON. */
#pragma once

#include "client/common/database.h"

#include <jansson.h>
#include <poll.h>

#define MAX_VALUES 8

/* Enough for any measure, and so few that 0.1 is printed as 0.1. */
#define JSON_DIGITS JSON_REAL_PRECISION(15)

typedef struct Session
{
	PGconn *connection;
	Target target;
	struct pollfd abandoned; /* any event on it cancels the statement */
} Session;

/* A statement's parameters. */
typedef struct Values
{
	const char *data[MAX_VALUES]; /* NULL for a null */
	int sizes[MAX_VALUES], binary[MAX_VALUES];
	int count;
} Values;

static inline void
add_text(Values *values, const char *text)
{
	values->data[values->count++] = text;
}

static inline void
add_bytes(Values *values, const char *data, size_t size)
{
	values->sizes[values->count] = (int) size;
	values->binary[values->count] = true;
	add_text(values, data ? data : "");
}

/* Adds the first field of a binary result, which must outlast the values. */
static inline void
add_field(Values *values, const PGresult *result)
{
	add_bytes(values, PQgetvalue(result, 0, 0), (size_t) PQgetlength(result, 0, 0));
}

/* Takes the SQL over. The result may be that of a failure, or NULL if the connection is lost. */
PGresult *session_run(Session *session, char *sql, const Values *values, bool binary);

static inline bool
has_rows(const PGresult *result)
{
	return PQresultStatus(result) == PGRES_TUPLES_OK;
}

/* An array of objects, from a result in text. Numbers, booleans and JSON keep their types. */
json_t *rows_json(const PGresult *result);

/* The catalog of this name, or the default one. Dies if there is none, and says what to do. */
Target find_catalog(PGconn *connection, const char *table);

/* That of its meshes that state none, from malloc(); or NULL if the table is no catalog. */
char *catalog_unit(PGconn *connection, const Target *target);
