/*
 * What catalog_duplicates() has found out before, in the table shape_verdicts. A verdict is filed
 * under a hash of the two meshes, so no change to a catalog makes it wrong, and losing it costs
 * only time. No role has a grant on the table. It is read and written below SQL, and a verdict is
 * looked up only for two rows that the caller can see.
 */
#pragma once

#include "pg/catalog/table.h"

#include "catalog/copies.h"

typedef struct Verdicts Verdicts;

Verdicts *verdicts_load(const Catalog *catalog);

bool verdicts_find(Verdicts *verdicts, const Question *question, Verdict *out);

/*
 * A transaction that may not write keeps it in the session's memory. Neither this nor pruning waits
 * for another session.
 */
void verdicts_add(Verdicts *verdicts, const Question *question, Verdict verdict);

/* Forgets those on dropped catalogs and, if these are all its rows, on meshes that are gone. */
void verdicts_prune(const Verdicts *verdicts, const CopyRow *rows, size_t count);
