#include "client/ask/commands.h"

#include "client/ask/print.h"
#include "client/ask/specimen.h"
#include "client/common/linked.h"
#include "client/common/reader.h"
#include "client/common/script.h"
#include "client/files/parcel.h"

#include <errno.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <unistd.h>

LINK_TEXT(commands_sql, "ask/commands.sql");

static Session
start_session(const Arguments *arguments, bool needs_catalog)
{
	PGconn *connection = connect_to(arguments);

	return (Session){connection,
					 needs_catalog ? find_catalog(connection, arguments->table)
								   : find_target(connection, arguments->table, kinds),
					 {-1}};
}

/* The server would not notice that Ctrl-C has ended this program, so the signal cancels instead. */
static void
catch_signals(Session *session, bool catching)
{
	sigset_t signals;

	(void) sigemptyset(&signals);
	(void) sigaddset(&signals, SIGINT);
	(void) sigaddset(&signals, SIGTERM);
	if (session->abandoned.fd < 0)
		session->abandoned = (struct pollfd){signalfd(-1, &signals, 0), POLLIN};
	(void) sigprocmask(catching ? SIG_BLOCK : SIG_UNBLOCK, &signals, NULL);
}

static PGresult *
ask(Session *session, const char *name, const char *type, const Values *values, bool binary)
{
	catch_signals(session, true);

	PGresult *result = session_run(session, script_sql(commands_sql, name, &session->target, type),
								   values, binary);

	catch_signals(session, false);
	if (!has_rows(result))
		die("%s", error_of(session->connection, result));
	return result;
}

/* A number stands for a row, unless a file has that name. */
static bool
names_a_row(const char *word)
{
	return *word && !word[strspn(word, "0123456789")] && access(word, F_OK) != 0;
}

static PGresult *
mesh_of_row(Session *session, const char *id)
{
	PGresult *mesh = ask(session, "mesh", NULL, &(Values){{id}, .count = 1}, true);

	if (PQntuples(mesh) == 0)
		die("%s is neither a file nor the id of a mesh in %s", id, session->target.table);
	return mesh;
}

/* The files that it refers to are looked for in its own folder and below. */
static PGresult *
value_of_file(Session *session, const Arguments *arguments, Specimen *specimen)
{
	const char *path = specimen->name, *name = base_name(path);
	char *parent = text_of("%.*s.", (int) (name - path), path), *main_name = NULL;
	Source source = {realpath(parent, NULL)};
	Parcel parcel;

	if (!source.root)
		die("could not open \"%s\": %s", path, strerror(errno));

	char *error = parcel_read(&parcel, &source, name, true);

	if (error)
		die("%s: %s", path, error);
	specimen->data = parcel_pack(&parcel, &main_name);
	specimen->main_name = main_name;
	specimen->options = specimen->depth_options = given_options(arguments);
	catch_signals(session, true);

	PGresult *value = read_specimen(session, specimen, NULL);

	catch_signals(session, false);
	if (!has_rows(value))
		die("%s: %s", path, error_of(session->connection, value));
	parcel_free(&parcel);
	json_decref(specimen->options);
	free(specimen->data.data);
	free(main_name);
	free(source.root);
	free(parent);
	return value;
}

/* The statements draw pictures only if they are told which way is up. */
static const char *
up_in_pictures(const Arguments *arguments)
{
	return arguments->html ? arguments->up : NULL;
}

static int
report(Session *session, const Arguments *arguments, PGresult *rows, Heading heading)
{
	PQfinish(session->connection);
	if (arguments->html)
	{
		FILE *page = fopen(arguments->html, "w");

		if (page)
			print_html(page, rows, heading);
		if (!page || ferror(page) || fclose(page) != 0)
			die("could not write \"%s\": %s", arguments->html, strerror(errno));
	}
	if (arguments->json)
		print_json(stdout, rows, arguments->command == DIFF);
	else if (arguments->csv)
		print_csv(stdout, rows);
	else if (!arguments->quiet && PQntuples(rows) == 0)
		printf("None were found.\n");
	else if (!arguments->quiet)
		print_table(stdout, rows);
	PQclear(rows);
	return EXIT_SUCCESS;
}

int
search_command(const Arguments *arguments)
{
	const char *word = arguments->paths.items[0];
	bool by_row = names_a_row(word);

	if (arguments->kind && arguments->kind->content == HOLDS_PHOTO)
		misused("a search takes a mesh, a cloud or a depth image");

	Session session = start_session(arguments, true);
	Specimen specimen = {word, .kind = by_row ? kinds : arguments->kind};
	PGresult *value =
		by_row ? mesh_of_row(&session, word) : value_of_file(&session, arguments, &specimen);
	char *type = specimen_type(&session, &specimen), *picture = NULL;
	Values values = {0};

	if (arguments->html)
		picture = specimen_picture(&session, &specimen, value, arguments->up);
	if (by_row)
		add_text(&values, word);
	else
		add_field(&values, value);
	add_text(&values, text_of("%d", arguments->top));
	add_text(&values, arguments->mode);
	add_text(&values, up_in_pictures(arguments));
	return report(
		&session, arguments, ask(&session, "search", by_row ? "bigint" : type, &values, false),
		(Heading){"Nearest parts",
				  text_of("To %s%s, by %s", by_row ? "row " : "", word, arguments->mode), picture});
}

int
duplicates_command(const Arguments *arguments)
{
	Session session = start_session(arguments, true);
	Values values = {{arguments->revisions ? "true" : "false", up_in_pictures(arguments)},
					 .count = 2};

	return report(&session, arguments, ask(&session, "duplicates", NULL, &values, false),
				  (Heading){"Duplicates", text_of("In %s", session.target.table)});
}

int
diff_command(const Arguments *arguments)
{
	const char **words = arguments->paths.items;
	Session session = start_session(arguments, false);
	Values values = {0};

	for (int i = 0; i < 2; i++)
		add_field(&values,
				  names_a_row(words[i])
					  ? mesh_of_row(&session, words[i])
					  : value_of_file(&session, arguments, &(Specimen){words[i], .kind = kinds}));
	add_text(&values, names_a_row(words[0]) || names_a_row(words[1])
						  ? catalog_unit(session.connection, &session.target)
						  : NULL);
	add_text(&values, up_in_pictures(arguments));
	return report(
		&session, arguments, ask(&session, "diff", NULL, &values, false),
		(Heading){"What changed",
				  text_of("From %s to %s. Added surface is green, and removed surface red.",
						  words[0], words[1])});
}
