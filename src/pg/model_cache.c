#include "pg/model_cache.h"

#include <limits.h>

#include "access/xact.h"
#include "lib/ilist.h"
#include "miscadmin.h"
#include "utils/guc.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"

#define MAX_ENTRIES 256
#define MAX_HOLDS 256

typedef struct KnownAlias
{
	uint64_t epoch; /* 0 for none */
	size_t size;
	uint8_t data[NAMEDATALEN * 2];
} KnownAlias;

struct CachedModel
{
	dlist_node link;
	MemoryContext context; /* holds this entry too */
	const ModelType *type;
	Digest digest;
	Model model;
	bool held;
	KnownAlias aliases[2];
};

/* All that decides which rows a lookup sees. Running transactions below xmax can only get fewer. */
typedef struct Viewpoint
{
	TimestampTz statement;
	Oid role;
	TransactionId xmin, xmax;
	uint32 running, running_subtransactions;
	CommandId command;
} Viewpoint;

static int cache_kilobytes = 256 * 1024;
static dlist_head entries = DLIST_STATIC_INIT(entries); /* most recently used first */
static uint64_t epoch = 1;

static struct
{
	CachedModel *entry;
	SubTransactionId subtransaction;
} holds[MAX_HOLDS];
static int hold_count;

void
model_cache_init(void)
{
	DefineCustomIntVariable("pgshape.model_cache_size",
							"Sets the memory that each session may keep for decoded models.", NULL,
							&cache_kilobytes, cache_kilobytes, 0, MAX_KILOBYTES, PGC_USERSET,
							GUC_UNIT_KB, NULL, NULL, NULL);
	MarkGUCPrefixReserved("pgshape");
}

static CachedModel *
find(Digest digest, const ModelType *type)
{
	dlist_iter each;

	dlist_foreach(each, &entries)
	{
		CachedModel *entry = dlist_container(CachedModel, link, each.cur);

		if (entry->type == type && digest_equal(entry->digest, digest))
			return entry;
	}
	return NULL;
}

static void
evict_for(size_t used)
{
	dlist_mutable_iter each;
	int count = 1;

	dlist_foreach_modify(each, &entries)
	{
		CachedModel *entry = dlist_container(CachedModel, link, each.cur);

		used += MemoryContextMemAllocated(entry->context, true);
		if ((++count > MAX_ENTRIES || used / 1024 > (size_t) cache_kilobytes) && !entry->held)
		{
			dlist_delete(&entry->link);
			MemoryContextDelete(entry->context);
		}
	}
}

/* Until it succeeds, the memory belongs to the caller. */
static CachedModel *
load(Datum value, const ModelType *type)
{
	MemoryContext context =
		AllocSetContextCreate(CurrentMemoryContext, "pgshape model", ALLOCSET_SMALL_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(context);
	CachedModel *entry = palloc(sizeof(CachedModel));
	Bytes bytes = datum_bytes(datum_copy(value));

	*entry = (CachedModel){.context = context, .type = type, .model = {bytes, type->decode(bytes)}};
	entry->digest = model_digest(bytes);
	MemoryContextSwitchTo(caller);

	evict_for(MemoryContextMemAllocated(context, true));
	MemoryContextSetParent(context, TopMemoryContext);
	dlist_push_head(&entries, &entry->link);
	return entry;
}

Digest
datum_digest(Datum value)
{
	struct varlena *header = PG_DETOAST_DATUM_SLICE(value, 0, MODEL_HEADER_BYTES);
	Bytes bytes = datum_bytes(PointerGetDatum(header));

	if (bytes.size < MODEL_HEADER_BYTES)
		fail(BAD_DATA, "stored model is truncated");

	Digest digest = model_digest(bytes);

	pfree(header);
	return digest;
}

CachedModel *
model_cache_datum(Datum value, const ModelType *type)
{
	CachedModel *entry = find(datum_digest(value), type);

	return entry ? entry : load(value, type);
}

void
models_forget_aliases(void)
{
	epoch++;
}

static uint64_t
current_epoch(void)
{
	static Viewpoint last;

	if (!ActiveSnapshotSet())
		return ++epoch;

	Snapshot snapshot = GetActiveSnapshot();
	Viewpoint now = {GetCurrentStatementStartTimestamp(),
					 GetUserId(),
					 snapshot->xmin,
					 snapshot->xmax,
					 snapshot->xcnt,
					 (uint32) snapshot->subxcnt,
					 snapshot->curcid};

	if (memcmp(&now, &last, sizeof(now)) != 0)
		epoch++;
	last = now;
	return epoch;
}

CachedModel *
model_cache_find_alias(AliasKind kind, Bytes alias, const ModelType *type)
{
	uint64_t now = current_epoch();
	dlist_iter each;

	dlist_foreach(each, &entries)
	{
		CachedModel *entry = dlist_container(CachedModel, link, each.cur);
		const KnownAlias *known = &entry->aliases[kind];

		if (entry->type == type && known->epoch == now && known->size == alias.size &&
			memcmp(known->data, alias.data, alias.size) == 0)
			return entry;
	}
	return NULL;
}

void
model_cache_set_alias(CachedModel *entry, AliasKind kind, Bytes alias)
{
	KnownAlias *known = &entry->aliases[kind];

	if (alias.size > sizeof(known->data))
		return;
	known->epoch = current_epoch();
	known->size = alias.size;
	memcpy(known->data, alias.data, alias.size);
}

Model
model_hold(CachedModel *entry)
{
	dlist_move_head(&entries, &entry->link);

	/* An earlier hold outlasts this one. */
	if (entry->held)
		return entry->model;
	if (hold_count == MAX_HOLDS)
		fail(PAST_LIMIT, "more than %d models are in use at once", MAX_HOLDS);
	entry->held = true;
	holds[hold_count].entry = entry;
	holds[hold_count++].subtransaction = GetCurrentSubTransactionId();
	return entry->model;
}

int
models_held(void)
{
	return hold_count;
}

int
models_held_before(SubTransactionId subtransaction)
{
	int count = hold_count;

	while (count > 0 && holds[count - 1].subtransaction >= subtransaction)
		count--;
	return count;
}

void
models_release(int count)
{
	while (hold_count > count)
		holds[--hold_count].entry->held = false;
}
