/*
 * Shares the files out among the jobs, each of which has a thread and a connection. A job sends
 * several files in one round trip of libpq's pipeline mode, each as a transaction of its own. So a
 * bad file costs only itself, and a load may be stopped at any time.
 *
 * A round has one Sync message, at its end. A pooler in transaction mode gives the server's
 * connection to another client at the first Sync that is answered, whatever else is under way.
 */
#pragma once

#include "client/plan.h"

/* Fills in the outcome of each task, or dies. It closes the load's connection. */
void upload(const Load *load, Plan *plan);
