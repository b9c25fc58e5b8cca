/*
 * A benchmark times a SQL statement and a peer's code on the same input, turn about, and prints
 * one row. It connects as psql would, to a database with the extension, and uses one process.
 */
#pragma once

#include "base/base.h"

/* Runs a statement. The first field of its first row is returned in binary form, if it has one. */
Bytes bench_sql(const char *sql);

/* The same, with $1 bound to a binary value. */
Bytes bench_sql_with(const char *sql, Bytes value);

/* The number that a query of one value gives. */
double bench_number(const char *query);

/* Runs a statement, and returns the time that it took. */
double bench_sql_ms(const char *sql);
double now_ms(void);

/* Runs a shell command, and returns the time that it took. */
double command_ms(const char *command);
void save_file(const char *path, Bytes bytes);

/* bench/run gives a program whose name starts with "release_" a server of 0.1.0 too. */
typedef enum Server
{
	OURS,
	RELEASE,
	SERVERS,
} Server;

/* Later statements go to that server. */
void bench_use(Server server);

/* Gives both servers the same table meshes (id, mesh), of generated shapes. */
void share_meshes(int count);

/* Later statements go to a new backend. */
void bench_reconnect(void);

/* The number after a label in one of the backend's files under /proc. */
double backend_figure(const char *file, const char *label);

/* The processor time that the backend has used. */
double backend_ms(void);

/* Prints a row whose times, in milliseconds, the caller has measured. A target of 0 is none. */
void bench_row(const char *stage, double ours, const char *peer, double theirs, double target);

typedef struct Race
{
	const char *stage;
	const char *sql;
	const char *peer;
	void (*run_peer)(void *arg);
	void *arg;
	size_t items;  /* times are printed per item */
	int rounds;    /* the fastest of each side counts; 0 means 5 */
	double target; /* the ratio aimed at */
} Race;

void bench_race(Race race);
