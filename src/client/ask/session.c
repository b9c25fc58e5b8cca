#include "client/ask/session.h"

#include <errno.h>

/* A cancel is lost if it overtakes its statement, so it is repeated. */
#define MILLISECONDS_BETWEEN_CANCELS 200

/* From pg_type. */
enum
{
	BOOL_OID = 16,
	INT8_OID = 20,
	INT4_OID = 23,
	JSON_OID = 114,
	FLOAT4_OID = 700,
	FLOAT8_OID = 701,
};

static void
cancel(PGconn *connection)
{
	PGcancel *request = PQgetCancel(connection);
	char ignored[256];

	if (request)
		(void) PQcancel(request, ignored, sizeof(ignored));
	PQfreeCancel(request);
}

static void
await_result(const Session *session)
{
	PGconn *connection = session->connection;
	struct pollfd events[] = {{PQsocket(connection), POLLIN}, session->abandoned};
	bool abandoned = false;

	while (PQconsumeInput(connection) && PQisBusy(connection))
	{
		if (abandoned)
			cancel(connection);
		if (poll(events, abandoned ? 1 : 2, abandoned ? MILLISECONDS_BETWEEN_CANCELS : -1) < 0 &&
			errno != EINTR)
			return;
		abandoned |= events[1].revents != 0;
	}
}

PGresult *
session_run(Session *session, char *sql, const Values *values, bool binary)
{
	PGconn *connection = session->connection;
	bool sent = PQsendQueryParams(connection, sql, values->count, NULL, values->data, values->sizes,
								  values->binary, binary);

	free(sql);
	if (!sent)
		return NULL;
	await_result(session);

	PGresult *result = PQgetResult(connection);

	for (PGresult *more; (more = PQgetResult(connection));)
		PQclear(more);
	return result;
}

/* NULL for what JSON cannot hold, such as NaN. */
static json_t *
field_json(const char *text, Oid type)
{
	switch (type)
	{
		case BOOL_OID:
			return json_boolean(*text == 't');
		case INT4_OID:
		case INT8_OID:
		case FLOAT4_OID:
		case FLOAT8_OID:
		case JSON_OID:
			return json_loads(text, JSON_DECODE_ANY, NULL);
		default:
			return json_string(text);
	}
}

json_t *
rows_json(const PGresult *result)
{
	json_t *rows = allocated(json_array());

	for (int i = 0; i < PQntuples(result); i++)
	{
		json_t *row = allocated(json_object());

		for (int column = 0; column < PQnfields(result); column++)
		{
			const char *text = field_or_null(result, i, column);
			json_t *value = text ? field_json(text, PQftype(result, column)) : NULL;

			(void) json_object_set_new(row, PQfname(result, column), value ? value : json_null());
		}
		(void) json_array_append_new(rows, row);
	}
	return rows;
}

Target
find_catalog(PGconn *connection, const char *table)
{
	Target target = find_target(connection, table, kinds);

	if (!has_column(connection, target.table, "mesh"))
		die("there is no table %s of meshes. Run \"pgshape load\" first, or give --table.",
			target.table);
	if (!has_column(connection, target.table, "shape_sketch"))
		die("table %s is not a catalog. Its owner can make it one: SELECT catalog_create(%s);",
			target.table, target.literal);
	return target;
}

/* It is the first argument of the catalog's trigger. A view leads to its tables by its rule. */
char *
catalog_unit(PGconn *connection, const Target *target)
{
	return first_field(
		run(connection,
			"WITH RECURSIVE sources (id) AS (SELECT to_regclass($1)::oid UNION SELECT refobjid "
			"FROM sources JOIN pg_catalog.pg_rewrite rule ON ev_class = id AND ev_type = '1' "
			"JOIN pg_catalog.pg_depend ON (classid, objid) = (rule.tableoid, rule.oid)) "
			"SELECT convert_from(substr(tgargs, 1, position(decode('00', 'hex') IN tgargs) - 1), "
			"getdatabaseencoding()) FROM sources JOIN pg_catalog.pg_trigger ON tgrelid = id "
			"JOIN pg_catalog.pg_proc ON pg_proc.oid = tgfoid AND proname = 'catalog_keep' "
			"ORDER BY id LIMIT 1",
			target->table, NULL));
}
