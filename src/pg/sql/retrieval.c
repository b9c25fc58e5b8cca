/*
 * The aggregate retrieval(): sorts (query, result) pairs, then ranks each query's results.
 *
 * As a rule its state is a sort, which spills past work_mem. A window takes many results from one
 * state, and a partial aggregate sends its state away, so there the state is a log of the pairs.
 */
#include "pg/pg.h"

#include "catalog/pg_operator.h"
#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "port/pg_bswap.h"
#include "utils/expandeddatum.h"
#include "utils/float.h"
#include "utils/memutils.h"
#include "utils/tuplesort.h"

#include "base/bytes.h"
#include "evaluate/retrieval.h"
#include "pg/aggregate.h"
#include "pg/rows.h"

#if PG_VERSION_NUM >= 160000
#define tuplesort_getdatum(sort, forward, value, is_null, abbreviation)                            \
	tuplesort_getdatum(sort, forward, true, value, is_null, abbreviation)
#endif

#define MAX_LOG_BYTES ((size_t) 1000 << 20)

/* The two ids follow one another, in a form whose bytes sort as the ids do. */
typedef struct __attribute__((packed)) Pair
{
	double distance;
	uint16 query_size;
	uint16 id_size;
	uint8 relevant;
	uint8 ids[];
} Pair;

/* A bytea with room to spare. Any user can forge one. */
typedef struct Log
{
	int32 length_word;
	uint32 used;
	uint8 pairs[];
} Log;

__attribute__((noreturn)) static void
reject_state(void)
{
	fail(BAD_DATA, "invalid state of retrieval()");
}

static Log *
log_argument(FunctionCallInfo fcinfo, int n)
{
	Log *log = argument_state(fcinfo, n);

	if (VARSIZE(log) < sizeof(Log) || log->used > VARSIZE(log) - sizeof(Log))
		reject_state();
	return log;
}

/* Returns `size` more bytes at the end of the log, which may move. */
static void *
log_extend(Log **log, size_t size)
{
	size_t used = (*log)->used, needed = sizeof(Log) + used + size;

	if (needed > MAX_LOG_BYTES)
		fail_hint(PAST_LIMIT, "A plain aggregate has no such limit.",
				  "a window or a partial retrieval() holds at most %zu MB of pairs",
				  MAX_LOG_BYTES >> 20);
	if (needed > VARSIZE(*log))
	{
		size_t capacity = MIN(2 * needed, MAX_LOG_BYTES);

		*log = memcpy(palloc0(capacity), *log, sizeof(Log) + used);
		SET_VARSIZE(*log, capacity);
	}
	(*log)->used += size;
	return (*log)->pairs + used;
}

static bool
same_bytes(Bytes a, Bytes b)
{
	return a.size == b.size && memcmp(a.data, b.data, a.size) == 0;
}

/* Big-endian bits that sort as float8 does: -0 with 0, and NaN last. */
static uint64
sortable_distance(double distance)
{
	double plain = isnan(distance) ? fabs(get_float8_nan()) : distance + 0.0;
	uint64 bits;

	memcpy(&bits, &plain, sizeof(bits));
	return pg_hton64(plain < 0 ? ~bits : bits | (uint64) 1 << 63);
}

/* What ends a key. */
typedef struct __attribute__((packed)) KeyEnd
{
	uint8 end_of_id; /* 0 */
	uint8 relevant;
	uint16 query_size;
} KeyEnd;

/* A pair's key is a bytea that sorts by query, then distance, then id. A zero ends each id. */
static void
sort_pair(Tuplesortstate *sort, Bytes query, double distance, Bytes id, bool relevant)
{
	uint64 bits = sortable_distance(distance);
	size_t size = query.size + 1 + sizeof(bits) + id.size + sizeof(KeyEnd);
	struct varlena *key = new_value(size);
	Writer writer = {.data = (uint8_t *) VARDATA(key), .capacity = size};

	write_raw(&writer, query.data, query.size);
	write_raw(&writer, "", 1);
	write_raw(&writer, &bits, sizeof(bits));
	write_raw(&writer, id.data, id.size);
	write_raw(&writer, &(KeyEnd){0, relevant, query.size}, sizeof(KeyEnd));
	tuplesort_putdatum(sort, PointerGetDatum(key), false);
	pfree(key);
}

static Tuplesortstate *
begin_sort(void)
{
	return tuplesort_begin_datum(BYTEAOID, ByteaLessOperator, InvalidOid, false, work_mem, NULL,
								 TUPLESORT_NONE);
}

/* A sort that passes for a bytea, as an expanded datum. */
typedef struct Sorting
{
	ExpandedObjectHeader header;
	Tuplesortstate *sort; /* NULL once it has been read */
	RetrievalSums sums;   /* kept from then on, for a hash aggregate that is scanned again */
} Sorting;

static Size
refuse_to_flatten(ExpandedObjectHeader *header)
{
	fail(UNSUPPORTED, "only retrieval_final() can read this state of retrieval()");
}

static const ExpandedObjectMethods sorting_methods = {refuse_to_flatten};

static void
end_sorting(Datum state)
{
	Sorting *sorting = (Sorting *) DatumGetPointer(state);

	if (sorting->sort)
		tuplesort_end(sorting->sort);
	sorting->sort = NULL;
}

static Sorting *
begin_sorting(FunctionCallInfo fcinfo)
{
	MemoryContext caller = enter_group_context(fcinfo);

	MemoryContextSwitchTo(
		AllocSetContextCreate(CurrentMemoryContext, "retrieval", ALLOCSET_SMALL_SIZES));

	Sorting *sorting = palloc0(sizeof(Sorting));

	EOH_init_header(&sorting->header, &sorting_methods, CurrentMemoryContext);
	sorting->sort = begin_sort();
	AggRegisterCallback(fcinfo, end_sorting, PointerGetDatum(sorting));
	MemoryContextSwitchTo(caller);
	return sorting;
}

/* NULL if the state is a log. */
static Sorting *
sorting_argument(FunctionCallInfo fcinfo)
{
	if (!VARATT_IS_EXTERNAL_EXPANDED(PG_GETARG_POINTER(0)))
		return NULL;

	Sorting *sorting = (Sorting *) DatumGetEOHP(PG_GETARG_DATUM(0));

	if (sorting->header.eoh_methods != &sorting_methods)
		reject_state();
	return sorting;
}

/* Whether this call starts a state from which retrieval() takes one result, in this process. */
static bool
starts_plain_aggregate(FunctionCallInfo fcinfo, const Log *log)
{
	const Aggref *aggregate = log->used == 0 ? AggGetAggref(fcinfo) : NULL;

	return aggregate && aggregate->aggsplit == AGGSPLIT_SIMPLE && aggregate->aggtype != BYTEAOID;
}

static Bytes
text_argument(FunctionCallInfo fcinfo, int n)
{
	text *value = PG_GETARG_TEXT_PP(n);

	return (Bytes){(const uint8_t *) VARDATA_ANY(value), VARSIZE_ANY_EXHDR(value)};
}

static Datum
add_pair(FunctionCallInfo fcinfo, Bytes query, Bytes id)
{
	if (same_bytes(query, id))
		return PG_GETARG_DATUM(0);
	if (MAX(query.size, id.size) > UINT16_MAX)
		fail(PAST_LIMIT, "an id in retrieval() can have at most %d bytes", UINT16_MAX);

	bool relevant = same_bytes(text_argument(fcinfo, 2), text_argument(fcinfo, 4));
	Sorting *sorting = sorting_argument(fcinfo);
	Log *log = sorting ? NULL : log_argument(fcinfo, 0);

	if (log && starts_plain_aggregate(fcinfo, log))
		sorting = begin_sorting(fcinfo);
	if (sorting)
	{
		if (!sorting->sort)
			reject_state();
		sort_pair(sorting->sort, query, PG_GETARG_FLOAT8(5), id, relevant);
		return EOHPGetRWDatum(&sorting->header);
	}

	Pair *pair = log_extend(&log, sizeof(Pair) + query.size + id.size);

	*pair = (Pair){PG_GETARG_FLOAT8(5), query.size, id.size, relevant};
	memcpy(pair->ids, query.data, query.size);
	memcpy(pair->ids + query.size, id.data, id.size);
	PG_RETURN_POINTER(log);
}

SQL_FUNCTION(retrieval_add_text)
{
	return add_pair(fcinfo, text_argument(fcinfo, 1), text_argument(fcinfo, 3));
}

static uint64
sortable_id(int64 id)
{
	return pg_hton64((uint64) id ^ (uint64) 1 << 63);
}

SQL_FUNCTION(retrieval_add_bigint)
{
	uint64 query = sortable_id(PG_GETARG_INT64(1)), id = sortable_id(PG_GETARG_INT64(3));

	return add_pair(fcinfo, (Bytes){(const uint8_t *) &query, sizeof(query)},
					(Bytes){(const uint8_t *) &id, sizeof(id)});
}

SQL_FUNCTION(retrieval_combine)
{
	Log *log = log_argument(fcinfo, 0);
	const Log *other = log_argument(fcinfo, 1);
	size_t size = other->used;

	memcpy(log_extend(&log, size), other->pairs, size);
	PG_RETURN_POINTER(log);
}

static Tuplesortstate *
sort_log(const Log *log)
{
	Tuplesortstate *sort = begin_sort();

	for (size_t at = 0; at < log->used;)
	{
		const Pair *pair = (const Pair *) (log->pairs + at);

		check_interrupts();
		at += sizeof(Pair);
		if (at > log->used || (at += pair->query_size + pair->id_size) > log->used)
			reject_state();
		sort_pair(sort, (Bytes){pair->ids, pair->query_size}, pair->distance,
				  (Bytes){pair->ids + pair->query_size, pair->id_size}, pair->relevant);
	}
	return sort;
}

/* Ends the sort. */
static RetrievalSums
measure(Tuplesortstate *sort)
{
	RetrievalSums sums = {0};
	Writer query = {0};
	uint32_t rank = 0, *ranks = NULL;
	size_t relevant = 0, capacity = 0;
	Datum value;
	bool is_null;

	tuplesort_performsort(sort);
	while (tuplesort_getdatum(sort, true, &value, &is_null, NULL))
	{
		Bytes key = datum_bytes(value);
		const KeyEnd *end = (const KeyEnd *) (key.data + key.size) - 1;

		check_interrupts();
		if (!same_bytes(writer_bytes(&query), (Bytes){key.data, end->query_size + 1}))
		{
			retrieval_add(&sums, ranks, relevant);
			query.size = relevant = rank = 0;
			write_raw(&query, key.data, end->query_size + 1);
		}
		rank++;
		if (end->relevant)
		{
			ranks = mem_grow(ranks, &capacity, relevant + 1, sizeof(uint32_t));
			ranks[relevant++] = rank;
		}
		pfree(DatumGetPointer(value));
	}
	retrieval_add(&sums, ranks, relevant);
	tuplesort_end(sort);
	return sums;
}

static RetrievalSums
finish_sorting(Sorting *sorting)
{
	Tuplesortstate *sort = sorting->sort;

	sorting->sort = NULL;
	if (sort)
		sorting->sums = measure(sort);
	return sorting->sums;
}

SQL_FUNCTION(retrieval_final)
{
	Sorting *sorting = sorting_argument(fcinfo);
	RetrievalSums sums =
		sorting ? finish_sorting(sorting) : measure(sort_log(log_argument(fcinfo, 0)));
	Datum values[RETRIEVAL_MEASURES];

	if (sums.queries == 0)
		PG_RETURN_NULL();
	for (int m = 0; m < RETRIEVAL_MEASURES; m++)
		values[m] = Float8GetDatum(sums.measures[m] / (double) sums.queries);
	return row_datum(fcinfo, values, NULL);
}
