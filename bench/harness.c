#include "harness.h"

#include <libpq-fe.h>
#include <stdio.h>
#include <time.h>

static PGconn *
connection(void)
{
	static PGconn *server;

	if (!server)
		server = PQconnectdb("options='-c max_parallel_workers_per_gather=0 -c jit=off "
							 "-c client_min_messages=warning -c maintenance_work_mem=1GB'");
	if (PQstatus(server) != CONNECTION_OK)
		fail(OUTSIDE_FAULT, "%s", PQerrorMessage(server));
	return server;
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

static double
now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double) now.tv_sec * 1e3 + (double) now.tv_nsec * 1e-6;
}

void
bench_race(Race race)
{
	double ours = INFINITY, theirs = INFINITY;

	for (int round = race.rounds > 0 ? race.rounds : 5; round > 0; round--)
	{
		double start = now_ms();

		mem_free(bench_sql(race.sql).data);

		double middle = now_ms();

		race.run_peer(race.arg);
		theirs = fmin(theirs, now_ms() - middle);
		ours = fmin(ours, middle - start);
	}
	printf("| %-52s | %10.3f | %-12s | %10.3f | %6.1fx | %4gx |%s\n", race.stage,
		   ours / (double) race.items, race.peer, theirs / (double) race.items, theirs / ours,
		   race.target, theirs / ours < race.target ? " short" : "");
	(void) fflush(stdout);
}
