/*
 * Our changes to plans. A query that calls no costly function and trains no model is left alone.
 *
 *		costly calls		the tables that feed them get parallel scans, and the query skips JIT
 *		training			a subquery trains once, however often its rows are read
 *		models by name		an aggregate that reads one is not sent to a foreign server
 *
 * These functions name shape_planner_support() as their support function. That marks them, and
 * makes the planner load this library in time.
 */
#pragma once

#include "pg/pg.h"

#include "nodes/nodes.h"

/* Installs the hooks, and defines pgshape.adjust_plans. */
void planner_init(void);

/* Takes each request that the planner makes of the support function. */
void planner_meets_call(Node *request);
