#include "client/table.h"

#include "client/encoders.h"

#define OTHER_ROWS 100

/* The parameters, as table.h lists them. */
#define THIS_ROW "WHERE folder = $1 AND path = $2"
#define SET_LABEL "label = coalesce($3, old.label)"

/* One that is there is not adopted unasked, since that locks it while every row is embedded. */
void
create_table(PGconn *connection, const Target *target)
{
	if (has_column(connection, target->table, "path"))
		return;

	PGresult *result =
		PQexecParams(connection,
					 text_of("SELECT %s.catalog_create($1, jsonb_build_object('kind', $2::text)) "
							 "WHERE to_regclass($1) IS NULL",
							 target->schema),
					 2, NULL, (const char *[]){target->table, target->kind->name}, NULL, NULL, 0);

	if (failed_with(result, "42883"))
		die("the extension is too old to make table %s. Run ALTER EXTENSION pgshape UPDATE.",
			target->table);

	/* Somebody else may have made it meanwhile. */
	if (PQresultStatus(result) != PGRES_TUPLES_OK &&
		!(PQstatus(connection) == CONNECTION_OK && has_column(connection, target->table, "path")))
		die("%s", error_of(connection, result));
	PQclear(result);
}

PGresult *
fetch_rows(PGconn *connection, const Target *target, const char *folder)
{
	const char *column = target->kind->name;
	const char *select = text_of(
		"SELECT folder = $1, path, label, stamp, digest, encoder, %s.shapevec_encoder(vec), "
		"%s IS NOT NULL, vec IS NOT NULL, error IS NOT NULL FROM %s",
		target->schema, column, target->table);

	return run(
		connection,
		text_of(
			"%s WHERE folder = $1 UNION ALL (%s WHERE folder <> $1 AND %s IS NOT NULL LIMIT %d)",
			select, select, column, OTHER_ROWS),
		folder, NULL);
}

/* A reader looks at its options first, and only then finds that the file is empty. */
void
check_options(PGconn *connection, const Target *target, const Reading *reading)
{
	const char *call = reader_call(connection, target->schema, target->kind, reading->options,
								   (FileInSql){"''::bytea", "NULL"});
	PGresult *result =
		PQexecParams(connection, text_of("SELECT %s", call), 0, NULL, NULL, NULL, NULL, 0);

	if (PQresultStatus(result) != PGRES_TUPLES_OK && !failed_with(result, "22000"))
		die("cannot read with the options %s: %s", options_text(reading->options),
			error_of(connection, result));
	PQclear(result);
}

static char *
store_sql(PGconn *connection, const Target *target, const Reading *reading, bool packed)
{
	const char *column = target->kind->name;
	char *call = reader_call(connection, target->schema, target->kind, reading->options,
							 (FileInSql){"$6", "$7", packed ? "$8" : NULL});
	char *sql = text_of(
		"INSERT INTO %s AS old (folder, path, label, stamp, digest, %s) "
		"VALUES ($1, $2, $3, $4, $5, %s) ON CONFLICT (folder, path) DO UPDATE SET " SET_LABEL ", "
		"stamp = $4, digest = $5, %s = excluded.%s, error = NULL, vec = NULL, encoder = NULL",
		target->table, column, call, column, column);

	free(call);
	return sql;
}

char *
statement_sql(PGconn *connection, const Target *target, Statement statement, const Reading *reading,
			  const char *encoder, bool packed)
{
	const char *table = target->table, *column = target->kind->name;

	switch (statement)
	{
		case BEGIN:
			/* At a stricter level, loads that run side by side would abort each other. */
			return text_of("BEGIN ISOLATION LEVEL READ COMMITTED");
		case LOCK:
			return text_of("SELECT set_config('synchronous_commit', "
						   "coalesce($11, current_setting('synchronous_commit')), true), "
						   "(SELECT 1 FROM %s " THIS_ROW " FOR NO KEY UPDATE)",
						   table);
		case STORE:
			return store_sql(connection, target, reading, packed);
		case STORE_FAILURE:
			return text_of("INSERT INTO %s AS old (folder, path, label, stamp, digest, error) "
						   "VALUES ($1, $2, $3, $4, $5, $9) ON CONFLICT (folder, path) DO UPDATE "
						   "SET " SET_LABEL ", error = $9, "
						   "stamp = CASE WHEN old.%s IS NULL THEN $4 ELSE old.stamp END, "
						   "digest = CASE WHEN old.%s IS NULL THEN $5 ELSE old.digest END, "
						   "encoder = CASE WHEN old.vec IS NOT NULL THEN old.encoder END",
						   table, column, column);
		case TOUCH:
			return text_of("UPDATE %s AS old SET stamp = coalesce($4, stamp), digest = "
						   "coalesce($5, digest), " SET_LABEL " " THIS_ROW,
						   table);
		case CLEAR_ERROR:
			return text_of("UPDATE %s SET error = NULL " THIS_ROW, table);
		case EMBED:
			return text_of(
				"UPDATE %s SET vec = %s.embed(%s%s), encoder = $10, error = NULL " THIS_ROW, table,
				target->schema, column, strcmp(encoder, BUILT_IN_ENCODER) == 0 ? "" : ", $10");
		case EMBED_FAILURE:
			return text_of("UPDATE %s SET error = $9, encoder = CASE WHEN vec IS NULL THEN $10 "
						   "ELSE encoder END " THIS_ROW,
						   table);
		case COMMIT:
			break;
	}
	return text_of("COMMIT");
}
