/* pgvector's index on a catalog's vectors. Nothing of pgshape depends on that extension. */
#pragma once

#include "pg/catalog/table.h"

#include "encoder/shapevec.h"

/* The statement that makes the index; NULL if it exists, or this role has no pgvector to use. */
const char *index_statement(const Catalog *catalog);

/*
 * Visits about the `wanted` nearest rows, and returns how many. They are fewer
 * if row security hides some, and none if there is no index or the table is small.
 */
uint64 visit_nearest(const Catalog *catalog, const ShapeVec *query, int wanted, const char *columns,
					 RowVisitor *visit, void *arg);
