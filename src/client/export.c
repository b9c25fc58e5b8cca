#include "client/export.h"

#include "client/common/database.h"
#include "client/export_names.h"
#include "client/files/output.h"

#include <errno.h>
#include <stdio.h>

typedef struct Export
{
	const Arguments *arguments;
	PGconn *connection;
	Target target;
	const char *name_column, *format;
	Names names;
	int folder;
	size_t done, counts[NOT_WRITTEN + 1];
} Export;

/*
 * Streams the rows of a query that has one parameter or none, in binary. If a value is bad or past
 * a limit, it stops at that row, and returns the error from malloc().
 */
static char *
for_each_row(Export *export, const char *sql, const char *parameter,
			 void (*take)(Export *, const PGresult *))
{
	PGconn *connection = export->connection;
	char *error = NULL;

	if (!PQsendQueryParams(connection, sql, parameter != NULL, NULL, &parameter, NULL, NULL, 1) ||
		!PQsetSingleRowMode(connection))
		die("%s", error_of(connection, NULL));
	for (PGresult *row; (row = PQgetResult(connection)); PQclear(row))
		if (PQresultStatus(row) == PGRES_SINGLE_TUPLE)
			take(export, row);
		else if (failed_with(row, "22000") || failed_with(row, "54000"))
			error = error_of(connection, row);
		else if (PQresultStatus(row) != PGRES_TUPLES_OK)
			die("%s", error_of(connection, row));
	return error;
}

static void
announce_row(Export *export, const PGresult *row)
{
	announce_name(&export->names, PQgetvalue(row, 0, 0));
}

/* Takes the path over. */
static void
count_row(Export *export, char *path, Written written, const char *cause)
{
	if (written == NOT_WRITTEN)
		warn("could not write \"%s\": %s", path, cause);
	export->counts[written]++;
	export->done++;
	free(path);
	progress_advance();
}

static void
export_row(Export *export, const PGresult *row)
{
	char *path = claim_name(&export->names, PQgetvalue(row, 0, 0));
	Bytes content = {(const uint8_t *) PQgetvalue(row, 0, 1), (size_t) PQgetlength(row, 0, 1)};
	Written written = write_under(export->folder, path, content, export->arguments->force);

	count_row(export, path, written, strerror(errno));
}

/* `chosen` is a query of names and values. Its next row has failed, and the transaction with it. */
static void
pass_over_row(Export *export, const char *chosen, const char *cause)
{
	char *sql = text_of("SELECT name FROM (%s OFFSET %zu LIMIT 1) AS chosen", chosen, export->done);

	PQclear(run(export->connection, "ROLLBACK TO start", NULL));

	PGresult *row = run(export->connection, sql, NULL);

	if (PQntuples(row) == 0)
		die("%s", cause);
	count_row(export, claim_name(&export->names, PQgetvalue(row, 0, 0)), NOT_WRITTEN, cause);
	PQclear(row);
	free(sql);
}

static void
export_rows(Export *export)
{
	const Arguments *arguments = export->arguments;
	const Target *target = &export->target;
	const char *column = target->kind->name;
	const char *rows = text_of("FROM %s WHERE %s IS NOT NULL AND (%s\n)", target->table, column,
							   arguments->where ? arguments->where : "true");
	const char *total =
		first_field(run(export->connection, text_of("SELECT count(*) %s", rows), NULL));

	/* Rows of one name get the same numbers each time, if the table can tell them apart. */
	const char *chosen =
		text_of("SELECT %s::text AS name, %s AS value %s ORDER BY %s", export->name_column, column,
				rows, has_column(export->connection, target->table, "id") ? "1, id" : "1");
	const char *writer = arguments->thumbnail_size ? "thumbnail" : target->kind->writer;
	const char *how =
		arguments->thumbnail_size ? text_of("%d", arguments->thumbnail_size) : export->format;

	export->folder = make_folder(arguments->paths.items[0]);
	progress_start(strtoull(total, NULL, 10), arguments->quiet);
	for (bool failed = true; failed;)
	{
		char *sql = text_of("SELECT name, %s.%s(value, $1) FROM (%s OFFSET %zu) AS chosen",
							target->schema, writer, chosen, export->done);
		char *error = for_each_row(export, sql, how, export_row);

		failed = error != NULL;
		if (failed)
			pass_over_row(export, chosen, error);
		free(error);
		free(sql);
	}
	progress_end();
}

static void
print_counts(const size_t *counts)
{
	printf("%zu written, %zu already there, %zu failed\n", counts[WRITTEN],
		   counts[SAME_THERE] + counts[OTHER_THERE], counts[NOT_WRITTEN]);
	if (counts[OTHER_THERE] > 0)
		printf("%zu of those already there differ from the table; --force overwrites them.\n",
			   counts[OTHER_THERE]);
}

int
export_command(const Arguments *arguments)
{
	PGconn *connection = connect_to(arguments);
	Target target = find_target(connection, arguments->table, arguments->kind);

	if (arguments->thumbnail_size && (arguments->format || !target.kind->has_thumbnail))
		misused("thumbnails are PNG images, take no --format, and are not made of photos");

	const char *format = arguments->thumbnail_size ? "png"
						 : arguments->format       ? arguments->format
												   : target.kind->format;
	Export export = {arguments, connection,
					 target,    quoted_name(connection, arguments->name_column),
					 format,    {target.kind, text_of("%.*s", (int) strcspn(format, "-"), format)}};

	/* With one snapshot, the rows are the same when the export goes on after a failure. */
	PQclear(run(connection, "BEGIN ISOLATION LEVEL REPEATABLE READ", NULL));
	PQclear(run(connection, "SAVEPOINT start", NULL));

	const char *error =
		for_each_row(&export, text_of("SELECT %s::text FROM %s", export.name_column, target.table),
					 NULL, announce_row);

	if (error)
		die("%s", error);
	export_rows(&export);
	PQclear(run(connection, "COMMIT", NULL));
	PQfinish(connection);
	if (!arguments->quiet)
		print_counts(export.counts);
	return export.counts[NOT_WRITTEN] > 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}
