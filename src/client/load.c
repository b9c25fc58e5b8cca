#include "client/load.h"

#include "client/summary.h"
#include "client/table.h"
#include "client/upload.h"

static Load
start_load(const Arguments *arguments)
{
	PGconn *connection = connect_to(arguments);
	Target target = find_target(connection, arguments->table, arguments->kind);
	const char *encoding = PQparameterStatus(connection, "server_encoding");
	const char *version = first_field(
		run(connection, "SELECT extversion FROM pg_catalog.pg_extension WHERE extname = 'pgshape'",
			NULL));
	const char *timeout = first_field(run(connection, "SHOW statement_timeout", NULL));

	return (Load){
		arguments,
		connection,
		target,
		{connection, target.schema},
		.versions = text_of("%s %s", PGSHAPE_VERSION, version),
		.ascii_only =
			!encoding || (strcmp(encoding, "UTF8") != 0 && strcmp(encoding, "SQL_ASCII") != 0),
		.has_timeout = strcmp(timeout, "0") != 0,
		/* The SQL of 0.1.0 cannot name the main file of an archive. */
		.follows_references = target.kind->content == HOLDS_MESH && strcmp(version, "0.1.0") != 0};
}

static __attribute__((noreturn)) void
refuse_empty(const Library *library)
{
	const char *advice = library->excluded > 0 ? ". --include or --exclude left some out."
						 : library->nested > 0 ? ". A ZIP file within a ZIP file is not opened."
						 : library->ignored > 0
							 ? ". Use --kind to say what it holds: mesh, depth, photo or cloud."
							 : "";

	die("found no %s files in \"%s\"%s", library->kind->name, library->arguments->paths.items[0],
		advice);
}

int
load_command(const Arguments *arguments)
{
	Load load = start_load(arguments);
	Library library = list_library(arguments, load.target.kind, load.ascii_only);

	if (library.files == 0)
		refuse_empty(&library);
	create_table(load.connection, &load.target);

	Synced synced = sync_rows(&load, &library);
	Plan plan = make_plan(&load, &library);
	bool whole = !library.incomplete && !synced.held_back;

	upload(&load, &plan);
	if (!arguments->quiet)
		print_summary(&load, &library, &plan, &synced);
	if (synced.held_back)
		warn("nothing was pruned, since a file that could not be listed or read may be one that "
			 "has moved");
	for (size_t i = 0; i < plan.count; i++)
		whole &= !plan.tasks[i].outcome.blocked;
	return whole ? EXIT_SUCCESS : EXIT_FAILURE;
}
