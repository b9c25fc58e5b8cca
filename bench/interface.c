/*
 * Every SQL function, aggregate and client command, at a usual size and at ten times that. Each
 * call runs on a new connection; its time is the backend's processor time, and its memory is the
 * rise in the backend's private peak. A command's are its elapsed time and its own peak.
 *
 * SUBJECTS=NAMES in the environment runs only the inputs that it names.
 */
#include "harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "interface_cases.h"
#include "support/meshes.h"

#define MOST_CALLS 32
#define ENOUGH_MS 60 /* a shorter call is repeated, and the fastest round counts */
#define MOST_ROUNDS 4

/* Ten times the job may take this many times as much, since caches hold less of it. */
#define FAIR_GROWTH 20
#define NOTICEABLE_MS 20
#define NOTICEABLE_MB 40

typedef struct Cost
{
	double ms, megabytes;
	double slowest_ms; /* a round on new pages, as every round of a large input is */
} Cost;

static bool
starts_with(const char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) == 0;
}

static const char *
query_of(const char *call)
{
	return starts_with(call, "SELECT") ? call : formatted("SELECT count(%s) FROM input", call);
}

static double
private_peak_megabytes(void)
{
	return (backend_figure("status", "VmHWM:") - backend_figure("status", "RssShmem:") -
			backend_figure("status", "RssFile:")) /
		   1024;
}

static Cost
cost_of_query(const char *query)
{
	Cost cost = {INFINITY};
	double spent = 0;

	bench_reconnect();
	bench_sql("LOAD 'pgshape'");

	double before = private_peak_megabytes();

	for (int round = 0; round < MOST_ROUNDS && spent < ENOUGH_MS; round++)
	{
		double start = backend_ms();

		bench_sql(query);

		double ms = backend_ms() - start;

		cost.ms = fmin(cost.ms, ms);
		cost.slowest_ms = fmax(cost.slowest_ms, ms);
		spent += ms;
	}
	cost.megabytes = fmax(private_peak_megabytes() - before, 0);
	return cost;
}

static Cost
cost_of_command(const char *command)
{
	double start = now_ms();
	struct rusage usage;
	int status;
	pid_t child = fork();

	if (child == 0)
		_exit(execlp("sh", "sh", "-c", command, NULL));
	if (child < 0 || wait4(child, &status, 0, &usage) < 0 || status != 0)
		fail(OUTSIDE_FAULT, "this failed: %s", command);
	return (Cost){now_ms() - start, (double) usage.ru_maxrss / 1024};
}

static void
make_input(const Subject *subject, int size)
{
	Writer query = {0};
	const char *rest = subject->query;
	Bytes value = {0};

	append_text(&query, "CREATE UNLOGGED TABLE input AS ");
	for (const char *mark; (mark = strstr(rest, "$n")); rest = mark + 2)
		append_text(&query, "%.*s%d", (int) (mark - rest), rest, size);
	write_raw(&query, rest, strlen(rest) + 1);
	if (subject->tube > 0)
	{
		Mesh mesh = long_torus_mesh(size / 2 / subject->tube, subject->tube);

		value = mesh_encode(&mesh);
	}

	bench_sql("DROP TABLE IF EXISTS input");
	/* Otherwise large files and arrays would time PostgreSQL's pglz. */
	bench_sql("SET default_toast_compression = lz4");
	bench_sql_with((const char *) query.data, value);
	bench_sql("VACUUM ANALYZE input");
	mem_free(value.data);
}

/* A view records the functions and operators that its query calls. */
static void
note_functions(const char *query)
{
	bench_sql(formatted("CREATE VIEW probe AS %s", query));
	bench_sql("INSERT INTO timed SELECT coalesce(oprcode::oid, refobjid) FROM pg_depend "
			  "JOIN pg_rewrite r ON r.oid = objid AND ev_class = 'probe'::regclass "
			  "LEFT JOIN pg_operator o ON o.oid = refobjid");
	bench_sql("DROP VIEW probe");
}

/*
 * Forms that differ only after the first argument count as one, and DISTINCT stands for all
 * comparisons. catalog.c times the catalog's functions.
 */
static const char *
untimed_functions(void)
{
	return (const char *) bench_sql(
			   "SELECT coalesce(string_agg(p.oid::regprocedure::text, ', '), '') FROM pg_proc p "
			   "JOIN pg_depend ON objid = p.oid AND deptype = 'e' "
			   "JOIN pg_extension e ON e.oid = refobjid AND extname = 'pgshape' "
			   "WHERE 'internal'::regtype <> ALL (proargtypes) AND proname !~ "
			   "'^catalog_|_combine$' "
			   "AND NOT EXISTS (SELECT FROM pg_type "
			   "WHERE p.oid IN (typinput, typoutput, typsend, typmodin, typmodout)) "
			   "AND NOT EXISTS (SELECT FROM pg_aggregate "
			   "WHERE p.oid IN (aggtransfn, aggfinalfn, aggcombinefn)) "
			   "AND NOT EXISTS (SELECT FROM pg_amproc WHERE amproc = p.oid) "
			   "AND NOT EXISTS (SELECT FROM pg_operator "
			   "WHERE oprcode = p.oid AND oprresult = 'boolean'::regtype) "
			   "AND NOT EXISTS (SELECT FROM timed JOIN pg_proc q USING (oid) WHERE "
			   "q.proname = p.proname AND q.proargtypes[0] IS NOT DISTINCT FROM p.proargtypes[0])")
		.data;
}

static bool
outgrows(double usual, double tenfold, double noticeable)
{
	return tenfold > noticeable && tenfold > FAIR_GROWTH * usual;
}

static void
print_call(const char *call, Cost usual, Cost tenfold)
{
	static const char *const endings[] = {" FROM input", " IS NULL"};

	if (starts_with(call, ROWS_OF("")))
		call += strlen(ROWS_OF(""));
	else if (starts_with(call, "SELECT "))
		call += strlen("SELECT ");

	size_t length = strlen(call);

	for (size_t i = 0; i < COUNT_OF(endings); i++)
		if (length > strlen(endings[i]) &&
			starts_with(call + length - strlen(endings[i]), endings[i]))
			length -= strlen(endings[i]);
	printf("| %-72.*s | %9.2f | %9.2f | %6.0f | %6.0f |%s%s\n", (int) MIN(length, 72), call,
		   usual.ms, tenfold.ms, usual.megabytes, tenfold.megabytes,
		   outgrows(fmax(usual.ms, usual.slowest_ms), tenfold.ms, NOTICEABLE_MS)
			   ? " time outgrows the input"
			   : "",
		   outgrows(usual.megabytes + 1, tenfold.megabytes, NOTICEABLE_MB)
			   ? " memory outgrows the input"
			   : "");
}

static void
time_subject(const Subject *subject)
{
	const char *const *calls = subject->calls;
	Cost costs[2][MOST_CALLS];

	for (int large = 0; large < 2; large++)
	{
		make_input(subject, large ? subject->tenfold : subject->usual);
		for (int i = 0; calls[i]; i++)
			if (starts_with(calls[i], "pgshape"))
				costs[large][i] = cost_of_command(calls[i]);
			else
			{
				costs[large][i] = cost_of_query(query_of(calls[i]));
				note_functions(query_of(calls[i]));
			}
	}
	printf("| **%d and %d %s** |\n", subject->usual, subject->tenfold, subject->name);
	for (int i = 0; calls[i]; i++)
		print_call(calls[i], costs[0][i], costs[1][i]);
	(void) fflush(stdout);
}

int
main(void)
{
	const char *chosen = getenv("SUBJECTS");
	char folder[] = "/tmp/pgshape-bench-XXXXXX";

	if (!mkdtemp(folder) || chdir(folder) != 0)
		fail(OUTSIDE_FAULT, "could not make a temporary folder");
	bench_sql("CREATE TABLE timed (oid oid)");
	for (size_t i = 0; i < COUNT_OF(preparation); i++)
		bench_sql(preparation[i]);
	printf("\n| %-72s | %9s | %9s | %6s | %6s |\n|---|--:|--:|--:|--:|\n", "Call", "ms", "at 10x",
		   "MB", "at 10x");
	for (size_t i = 0; i < COUNT_OF(subjects); i++)
		if (!chosen || strstr(chosen, subjects[i].name))
			time_subject(&subjects[i]);
	(void) cost_of_command(formatted("rm -r %s", folder));

	const char *untimed = untimed_functions();

	if (!chosen && untimed[0])
		(void) fprintf(stderr, "bench/interface_cases.h has no call of %s\n", untimed);
	return !chosen && untimed[0];
}
