#include "pg/catalog/verdicts.h"

#include "access/table.h"
#include "access/tableam.h"
#include "access/xact.h"
#include "catalog/pg_class.h"
#include "executor/tuptable.h"
#include "utils/hsearch.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/rls.h"
#include "utils/snapmgr.h"
#include "utils/syscache.h"

/* The most verdicts that a session keeps in memory, at about 50 bytes each. */
#define MOST_UNSTORED 500000

enum
{
	CATALOG,
	QUESTION,
	ORIGINAL,
	COPY,
	RELATION,
	MIRRORED,
	SCALE,
	COLUMNS
};

typedef struct Known
{
	uint64 question;
	Verdict verdict;
} Known;

struct Verdicts
{
	Oid catalog, table;
	HTAB *known;
	bool may_write;
};

/* Those that this session found when it could not write. */
static HTAB *unstored;

static HTAB *
hash_table(size_t entry_size, MemoryContext context)
{
	HASHCTL control = {.keysize = sizeof(uint64), .entrysize = entry_size, .hcxt = context};

	return hash_create("pgshape verdicts", 256, &control, HASH_ELEM | HASH_BLOBS | HASH_CONTEXT);
}

static void
visit_verdicts(const Verdicts *verdicts, LOCKMODE lock,
			   void (*visit)(const Verdicts *, Relation, TupleTableSlot *, void *), void *arg)
{
	Relation table = table_open(verdicts->table, lock);
	TupleTableSlot *slot = table_slot_create(table, NULL);
	TableScanDesc scan = table_beginscan(table, GetActiveSnapshot(), 0, NULL);

	while (table_scan_getnextslot(scan, ForwardScanDirection, slot))
	{
		check_interrupts();
		slot_getallattrs(slot);
		visit(verdicts, table, slot, arg);
	}
	table_endscan(scan);
	ExecDropSingleTupleTableSlot(slot);
	table_close(table, NoLock);
}

static void
learn(const Verdicts *verdicts, Relation table, TupleTableSlot *slot, void *arg)
{
	const Datum *values = slot->tts_values;
	uint64 question = DatumGetUInt64(values[QUESTION]);

	if (DatumGetObjectId(values[CATALOG]) == verdicts->catalog)
		((Known *) hash_search(verdicts->known, &question, HASH_ENTER, NULL))->verdict =
			(Verdict){MIN(DatumGetUInt16(values[RELATION]), RELATION_DIFFERENT),
					  DatumGetBool(values[MIRRORED]), DatumGetFloat8(values[SCALE])};
}

/* At SERIALIZABLE, two calls that both read and wrote here would abort each other. */
Verdicts *
verdicts_load(const Catalog *catalog)
{
	Verdicts *verdicts = palloc(sizeof(Verdicts));

	*verdicts = (Verdicts){catalog->table, get_relname_relid("shape_verdicts", catalog->home),
						   hash_table(sizeof(Known), CurrentMemoryContext),
						   !XactReadOnly && !IsInParallelMode() && !IsolationIsSerializable()};
	visit_verdicts(verdicts, AccessShareLock, learn, NULL);
	return verdicts;
}

bool
verdicts_find(Verdicts *verdicts, const Question *question, Verdict *out)
{
	uint64 key = question_hash(question);
	const Known *known = hash_search(verdicts->known, &key, HASH_FIND, NULL);

	if (!known && unstored)
	{
		known = hash_search(unstored, &key, HASH_FIND, NULL);
		if (known && verdicts->may_write)
			verdicts_add(verdicts, question, known->verdict);
	}
	if (known)
		*out = known->verdict;
	return known != NULL;
}

static void
keep_in_session(uint64 key, Verdict verdict)
{
	if (unstored && hash_get_num_entries(unstored) >= MOST_UNSTORED)
	{
		hash_destroy(unstored);
		unstored = NULL;
	}
	if (!unstored)
		unstored = hash_table(sizeof(Known), TopMemoryContext);
	((Known *) hash_search(unstored, &key, HASH_ENTER, NULL))->verdict = verdict;
}

void
verdicts_add(Verdicts *verdicts, const Question *question, Verdict verdict)
{
	uint64 key = question_hash(question);

	((Known *) hash_search(verdicts->known, &key, HASH_ENTER, NULL))->verdict = verdict;
	if (!verdicts->may_write)
	{
		keep_in_session(key, verdict);
		return;
	}

	Relation table = table_open(verdicts->table, RowExclusiveLock);
	TupleTableSlot *slot = MakeSingleTupleTableSlot(RelationGetDescr(table), &TTSOpsVirtual);
	Datum values[COLUMNS] = {ObjectIdGetDatum(verdicts->catalog),
							 UInt64GetDatum(key),
							 UInt64GetDatum(question->original->digest.low),
							 UInt64GetDatum(question->copy->digest.low),
							 Int16GetDatum(verdict.relation),
							 BoolGetDatum(verdict.mirrored),
							 Float8GetDatum(verdict.scale)};

	if (RelationGetDescr(table)->natts != COLUMNS)
		elog(ERROR, "the columns of shape_verdicts have been changed");
	memcpy(slot->tts_values, values, sizeof(values));
	memset(slot->tts_isnull, false, COLUMNS);
	simple_table_tuple_insert(table, ExecStoreVirtualTuple(slot));
	ExecDropSingleTupleTableSlot(slot);
	table_close(table, NoLock);
}

static bool
is_among(HTAB *digests, Datum value)
{
	uint64 digest = DatumGetUInt64(value);

	return hash_search(digests, &digest, HASH_FIND, NULL) != NULL;
}

/* If another session is deleting the row, that will do. */
static void
forget_if_useless(const Verdicts *verdicts, Relation table, TupleTableSlot *slot, void *digests)
{
	const Datum *values = slot->tts_values;
	TM_FailureData failure;

	if (DatumGetObjectId(values[CATALOG]) == verdicts->catalog
			? digests && !(is_among(digests, values[ORIGINAL]) && is_among(digests, values[COPY]))
			: !SearchSysCacheExists1(RELOID, values[CATALOG]))
		(void) table_tuple_delete(table, &slot->tts_tid, GetCurrentCommandId(true),
								  GetActiveSnapshot(), InvalidSnapshot, false, &failure, false);
}

void
verdicts_prune(const Verdicts *verdicts, const CopyRow *rows, size_t count)
{
	if (!verdicts->may_write)
		return;

	bool sees_all = get_rel_relkind(verdicts->catalog) != RELKIND_VIEW &&
					check_enable_rls(verdicts->catalog, InvalidOid, true) != RLS_ENABLED;
	HTAB *digests = sees_all ? hash_table(sizeof(uint64), CurrentMemoryContext) : NULL;

	for (size_t i = 0; i < count && sees_all; i++)
		(void) hash_search(digests, &rows[i].digest.low, HASH_ENTER, NULL);
	visit_verdicts(verdicts, RowExclusiveLock, forget_if_useless, digests);
}
