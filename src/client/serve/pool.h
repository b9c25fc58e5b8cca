/* Connections to the database. Each request gets one of its own, so none waits for another. */
#pragma once

#include "client/common/database.h"

#include <pthread.h>

/* As many as a browser has requests under way. More are opened when needed, and not kept. */
#define IDLE_CONNECTIONS 6

/* Ends the transaction, and begins the next. */
#define BEGIN_ANEW "ROLLBACK; BEGIN READ ONLY"

typedef struct Pool
{
	const Arguments *arguments;
	pthread_mutex_t lock;
	PGconn *idle[IDLE_CONNECTIONS];
	int count;
} Pool;

/* A connection in a read-only transaction; or NULL, with an error from malloc(). */
PGconn *pool_begin(Pool *pool, char **error);

/* Rolls back, and takes the connection back. */
void pool_end(Pool *pool, PGconn *connection);
