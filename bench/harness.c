#include "harness.h"

#include <libpq-fe.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static PGconn *connections[SERVERS];
static Server in_use;

static PGconn *
connection(void)
{
	const char *host = getenv("RELEASE_HOST");

	if (in_use == RELEASE && !host)
		fail(BAD_ARGUMENT, "run this benchmark under scripts/beside-release");
	if (!connections[in_use])
		connections[in_use] = PQsetdb(in_use == RELEASE ? host : NULL, NULL,
									  "-c max_parallel_workers_per_gather=0 -c jit=off "
									  "-c client_min_messages=warning -c maintenance_work_mem=1GB",
									  NULL, in_use == RELEASE ? "postgres" : NULL);
	if (PQstatus(connections[in_use]) != CONNECTION_OK)
		fail(OUTSIDE_FAULT, "%s", PQerrorMessage(connections[in_use]));
	return connections[in_use];
}

void
bench_use(Server server)
{
	in_use = server;
}

void
bench_reconnect(void)
{
	PQfinish(connections[in_use]);
	connections[in_use] = NULL;
	(void) connection();
}

double
backend_figure(const char *file, const char *label)
{
	char path[64], text[4096] = "";

	(void) snprintf(path, sizeof(path), "/proc/%d/%s", PQbackendPID(connection()), file);

	FILE *stream = fopen(path, "r");

	if (!stream)
		fail(OUTSIDE_FAULT, "could not open %s: the server must be on this machine", path);
	(void) fread(text, 1, sizeof(text) - 1, stream);
	(void) fclose(stream);

	const char *line = strstr(text, label);

	if (!line)
		fail(OUTSIDE_FAULT, "%s has no \"%s\"", path, label);
	return strtod(line + strlen(label), NULL);
}

/* The kernel brings the count up to date when the backend goes to sleep. */
double
backend_ms(void)
{
	(void) usleep(200);
	return backend_figure("schedstat", "") * 1e-6;
}

Bytes
bench_sql_with(const char *sql, Bytes value)
{
	PGresult *result =
		PQexecParams(connection(), sql, value.data != NULL, NULL, (const char *const *) &value.data,
					 &(int){(int) value.size}, &(int){1}, 1);
	Bytes first = {0};

	if (PQresultStatus(result) != PGRES_TUPLES_OK && PQresultStatus(result) != PGRES_COMMAND_OK)
		fail(OUTSIDE_FAULT, "%s in: %s", PQresultErrorMessage(result), sql);
	if (PQntuples(result) > 0)
	{
		first.size = PQgetlength(result, 0, 0);
		first.data = mem_copy(PQgetvalue(result, 0, 0), first.size + 1, 1);
	}
	PQclear(result);
	return first;
}

Bytes
bench_sql(const char *sql)
{
	return bench_sql_with(sql, (Bytes){0});
}

double
bench_number(const char *query)
{
	Bytes text = bench_sql(text_printf("SELECT (%s)::text", query));

	if (text.size == 0)
		fail(OUTSIDE_FAULT, "no number came of: %s", query);
	return strtod((const char *) text.data, NULL);
}

double
now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double) now.tv_sec * 1e3 + (double) now.tv_nsec * 1e-6;
}

double
bench_sql_ms(const char *sql)
{
	double start = now_ms();

	mem_free(bench_sql(sql).data);
	return now_ms() - start;
}

double
command_ms(const char *command)
{
	double start = now_ms();

	if (system(command) == -1)
		fail(OUTSIDE_FAULT, "could not run: %s", command);
	return now_ms() - start;
}

void
save_file(const char *path, Bytes bytes)
{
	FILE *file = fopen(path, "wb");

	if (!file || fwrite(bytes.data, 1, bytes.size, file) != bytes.size || fclose(file) != 0)
		fail(OUTSIDE_FAULT, "could not write %s", path);
}

void
share_meshes(int count)
{
	for (Server each = 0; each < SERVERS; each++)
	{
		bench_use(each);
		bench_sql("CREATE TABLE meshes (id serial, mesh mesh)");
	}
	for (int seed = 1; seed <= count; seed++)
	{
		bench_use(RELEASE);

		Bytes mesh = bench_sql(
			text_printf("INSERT INTO meshes (mesh) SELECT generate_mesh(%d) RETURNING mesh", seed));

		bench_use(OURS);
		bench_sql_with("INSERT INTO meshes (mesh) VALUES ($1)", mesh);
	}
}

void
bench_row(const char *stage, double ours, const char *peer, double theirs, double target)
{
	double ratio = theirs / ours;
	char aim[16] = "";

	if (target > 0)
		(void) snprintf(aim, sizeof(aim), "%gx", target);
	printf("| %-52s | %10.3f | %-12s | %10.3f | %6.*fx | %5s |%s\n", stage, ours, peer, theirs,
		   ratio < 1 ? 2 : 1, ratio, aim, ratio < target ? " short" : "");
	(void) fflush(stdout);
}

void
bench_race(Race race)
{
	double ours = INFINITY, theirs = INFINITY;

	for (int round = race.rounds > 0 ? race.rounds : 5; round > 0; round--)
	{
		ours = fmin(ours, bench_sql_ms(race.sql));

		double start = now_ms();

		race.run_peer(race.arg);
		theirs = fmin(theirs, now_ms() - start);
	}
	bench_row(race.stage, ours / (double) race.items, race.peer, theirs / (double) race.items,
			  race.target);
}
