#include "harness.h"

#include <libpq-fe.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static PGconn *server;

static PGconn *
connection(void)
{
	if (!server)
		server = PQconnectdb("options='-c max_parallel_workers_per_gather=0 -c jit=off "
							 "-c client_min_messages=warning -c maintenance_work_mem=1GB'");
	if (PQstatus(server) != CONNECTION_OK)
		fail(OUTSIDE_FAULT, "%s", PQerrorMessage(server));
	return server;
}

void
bench_reconnect(void)
{
	PQfinish(server);
	server = NULL;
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
