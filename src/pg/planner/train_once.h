/*
 * A plan node that keeps the rows of a subquery that trains models.
 *
 * PostgreSQL runs a subquery again for each row of a nested loop or an outer query, and once in
 * each parallel worker. It takes no cost as a reason against that where it expects one row. Its own
 * Materialize forgets its rows inside a correlated subquery, and its Memoize keeps no large model.
 *
 * So this node runs in the leader only, and keeps the rows for each set of values that the subquery
 * takes from outside. Together they stay within about maintenance_work_mem.
 */
#pragma once

#include "pg/pg.h"

#include "nodes/pathnodes.h"

void train_once_init(void);

/* Puts the node on each path of the relation that holds a query's groups, if that may run twice. */
void train_once(PlannerInfo *root, RelOptInfo *groups);
