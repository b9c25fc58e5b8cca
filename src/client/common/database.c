#include "client/common/database.h"

#include <stdarg.h>
#include <unistd.h>

#define MAX_PARAMETERS 4

char *
error_of(PGconn *connection, const PGresult *result)
{
	const char *message = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
	const char *detail = PQresultErrorField(result, PG_DIAG_MESSAGE_DETAIL);
	const char *hint = PQresultErrorField(result, PG_DIAG_MESSAGE_HINT);
	char *text = text_of("%s%s%s%s%s", message ? message : PQerrorMessage(connection),
						 detail || hint ? ". " : "", detail ? detail : "",
						 detail && hint ? " " : "", hint ? hint : "");
	char *out = text;

	for (const char *in = text; *in; in++)
		if ((uint8_t) *in >= ' ')
			*out++ = *in;
		else if ((uint8_t) in[1] >= ' ')
			*out++ = ' ';
	*out = '\0';
	return text;
}

static char *
ask_for_password(void)
{
	const char *typed = getpass("Password: ");

	return text_of("%s", typed ? typed : "");
}

static char *password;

PGconn *
try_to_connect(const Arguments *arguments)
{
	static const char *const keys[] = {"host",
									   "port",
									   "user",
									   "password",
									   "dbname",
									   "client_encoding",
									   "fallback_application_name",
									   NULL};
	const char *values[] = {arguments->host,     arguments->port, arguments->user, password,
							arguments->database, "UTF8",          "pgshape",       NULL};

	return allocated(PQconnectdbParams(keys, values, true));
}

/* An export may get the same one for each row. */
static void
show_notice(void *arg, const PGresult *notice)
{
	static char *last;
	const Arguments *arguments = arg;
	char *text = error_of(NULL, notice);

	if (!arguments->quiet && !(last && strcmp(text, last) == 0))
		warn("%s", text);
	free(last);
	last = text;
}

PGconn *
connect_to(const Arguments *arguments)
{
	if (arguments->always_prompt && !password)
		password = ask_for_password();
	for (;;)
	{
		PGconn *connection = try_to_connect(arguments);

		if (PQstatus(connection) == CONNECTION_OK)
		{
			(void) PQsetNoticeReceiver(connection, show_notice, (void *) arguments);
			return connection;
		}
		if (password || arguments->never_prompt || !PQconnectionNeedsPassword(connection))
			die("%s", error_of(connection, NULL));
		PQfinish(connection);
		password = ask_for_password();
	}
}

PGresult *
run(PGconn *connection, const char *sql, ...)
{
	const char *values[MAX_PARAMETERS];
	int count = 0;
	va_list args;

	va_start(args, sql);
	while (count < MAX_PARAMETERS && (values[count] = va_arg(args, const char *)))
		count++;
	va_end(args);

	PGresult *result = PQexecParams(connection, sql, count, NULL, values, NULL, NULL, 0);

	if (PQresultStatus(result) != PGRES_TUPLES_OK && PQresultStatus(result) != PGRES_COMMAND_OK)
		die("%s", error_of(connection, result));
	return result;
}

char *
first_field(PGresult *result)
{
	char *field = PQntuples(result) > 0 && !PQgetisnull(result, 0, 0)
					  ? text_of("%s", PQgetvalue(result, 0, 0))
					  : NULL;

	PQclear(result);
	return field;
}

bool
field_is_true(const PGresult *rows, int row, int column)
{
	return *PQgetvalue(rows, row, column) == 't';
}

const char *
field_or_null(const PGresult *rows, int row, int column)
{
	return PQgetisnull(rows, row, column) ? NULL : PQgetvalue(rows, row, column);
}

bool
failed_with(const PGresult *result, const char *state)
{
	const char *found = PQresultErrorField(result, PG_DIAG_SQLSTATE);

	return found && strncmp(found, state, strlen(state)) == 0;
}

static char *
extension_schema(PGconn *connection)
{
	char *schema = first_field(run(connection,
								   "SELECT extnamespace::regnamespace FROM pg_catalog.pg_extension "
								   "WHERE extname = 'pgshape'",
								   NULL));

	if (!schema)
		die("database \"%s\" does not have the extension. Run CREATE EXTENSION pgshape in it.",
			PQdb(connection));
	return schema;
}

char *
quoted_name(PGconn *connection, const char *name)
{
	return first_field(run(connection,
						   "SELECT string_agg(quote_ident(part), '.') "
						   "FROM unnest(parse_ident($1)) AS part",
						   name, NULL));
}

bool
has_column(PGconn *connection, const char *table, const char *column)
{
	PGresult *rows =
		run(connection,
			"SELECT FROM pg_catalog.pg_attribute WHERE attrelid = to_regclass($1) AND attname = $2",
			table, column, NULL);
	bool found = PQntuples(rows) > 0;

	PQclear(rows);
	return found;
}

Target
find_target(PGconn *connection, const char *table, const Kind *given)
{
	Target target = {extension_schema(connection), .kind = given ? given : kinds};

	target.table = quoted_name(connection, table ? table : target.kind->table);
	target.literal =
		first_field(run(connection, "SELECT quote_literal($1::text)", target.table, NULL));
	if (!given)
		for (const Kind *kind = kinds; kind->name; kind++)
			if (has_column(connection, target.table, kind->name))
				return (Target){target.schema, target.table, kind, target.literal};
	return target;
}
