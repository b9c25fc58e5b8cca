#include "client/serve/pool.h"

static bool
execute(PGconn *connection, const char *command)
{
	PGresult *result = PQexec(connection, command);
	bool done = PQresultStatus(result) == PGRES_COMMAND_OK;

	PQclear(result);
	return done;
}

static void
ignore_notice(void *arg, const PGresult *notice)
{
}

static PGconn *
take_idle(Pool *pool)
{
	(void) pthread_mutex_lock(&pool->lock);

	PGconn *connection = pool->count > 0 ? pool->idle[--pool->count] : NULL;

	(void) pthread_mutex_unlock(&pool->lock);
	return connection;
}

/* An idle one is dead if the server has restarted. */
PGconn *
pool_begin(Pool *pool, char **error)
{
	for (;;)
	{
		PGconn *idle = take_idle(pool), *connection = idle ? idle : try_to_connect(pool->arguments);

		(void) PQsetNoticeReceiver(connection, ignore_notice, NULL);
		if (PQstatus(connection) == CONNECTION_OK && execute(connection, "BEGIN READ ONLY"))
			return connection;
		if (!idle)
			*error = error_of(connection, NULL);
		PQfinish(connection);
		if (!idle)
			return NULL;
	}
}

void
pool_end(Pool *pool, PGconn *connection)
{
	bool kept = execute(connection, "ROLLBACK");

	(void) pthread_mutex_lock(&pool->lock);
	kept &= pool->count < IDLE_CONNECTIONS;
	if (kept)
		pool->idle[pool->count++] = connection;
	(void) pthread_mutex_unlock(&pool->lock);
	if (!kept)
		PQfinish(connection);
}
