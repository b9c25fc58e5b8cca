/* The aggregate retrieval(): gathers (query, result) pairs, then ranks each query's results. */
#include "pg/pg.h"

#include "port/pg_bswap.h"
#include "utils/float.h"

#include "evaluate/retrieval.h"
#include "pg/rows.h"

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

/* The state: a bytea, so that shards can send it, with room to spare. Any user can forge one. */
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
	Log *log = (Log *) (AggCheckCallContext(fcinfo, NULL) ? PG_GETARG_BYTEA_P(n)
														  : PG_GETARG_BYTEA_P_COPY(n));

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
		fail_hint(PAST_LIMIT, "Measure a sample of the queries, or group them.",
				  "retrieval() holds at most %zu MB of pairs", MAX_LOG_BYTES >> 20);
	if (needed > VARSIZE(*log))
	{
		size_t capacity = MIN(2 * needed, MAX_LOG_BYTES);

		*log = memcpy(palloc0(capacity), *log, sizeof(Log) + used);
		SET_VARSIZE(*log, capacity);
	}
	(*log)->used += size;
	return (*log)->pairs + used;
}

static int
compare_bytes(Bytes a, Bytes b)
{
	int order = memcmp(a.data, b.data, MIN(a.size, b.size));

	return order != 0 ? order : (a.size > b.size) - (a.size < b.size);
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
	Log *log = log_argument(fcinfo, 0);

	if (compare_bytes(query, id) == 0)
		PG_RETURN_POINTER(log);
	if (MAX(query.size, id.size) > UINT16_MAX)
		fail(PAST_LIMIT, "an id in retrieval() can have at most %d bytes", UINT16_MAX);

	Pair *pair = log_extend(&log, sizeof(Pair) + query.size + id.size);

	*pair = (Pair){PG_GETARG_FLOAT8(5), query.size, id.size,
				   compare_bytes(text_argument(fcinfo, 2), text_argument(fcinfo, 4)) == 0};
	memcpy(pair->ids, query.data, query.size);
	memcpy(pair->ids + query.size, id.data, id.size);
	PG_RETURN_POINTER(log);
}

SQL_FUNCTION(retrieval_add_text)
{
	return add_pair(fcinfo, text_argument(fcinfo, 1), text_argument(fcinfo, 3));
}

static uint64
sortable(int64 id)
{
	return pg_hton64((uint64) id ^ (uint64) 1 << 63);
}

SQL_FUNCTION(retrieval_add_bigint)
{
	uint64 query = sortable(PG_GETARG_INT64(1)), id = sortable(PG_GETARG_INT64(3));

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

static Bytes
pair_query(const Pair *pair)
{
	return (Bytes){pair->ids, pair->query_size};
}

static int
compare_pairs(const void *left, const void *right, void *arg)
{
	const Pair *a = *(const Pair *const *) left, *b = *(const Pair *const *) right;
	int order = compare_bytes(pair_query(a), pair_query(b));

	if (order == 0)
		order = float8_cmp_internal(a->distance, b->distance);
	if (order == 0)
		order = compare_bytes((Bytes){a->ids + a->query_size, a->id_size},
							  (Bytes){b->ids + b->query_size, b->id_size});
	return order != 0 ? order : a->relevant - b->relevant;
}

/* By query, then distance, then id. */
static const Pair **
sorted_pairs(const Log *log, size_t *count)
{
	const Pair **pairs = scratch_alloc(log->used / sizeof(Pair) + 1, sizeof(Pair *));
	size_t at = 0;

	for (*count = 0; at + sizeof(Pair) <= log->used;)
	{
		const Pair *pair = (const Pair *) (log->pairs + at);

		pairs[(*count)++] = pair;
		at += sizeof(Pair) + pair->query_size + pair->id_size;
	}
	if (at != log->used)
		reject_state();
	qsort_interruptible(pairs, *count, sizeof(Pair *), compare_pairs, NULL);
	return pairs;
}

static RetrievalSums
measure(const Log *log)
{
	size_t count, relevant = 0, first = 0;
	const Pair **pairs = sorted_pairs(log, &count);
	uint32_t *ranks = scratch_alloc(count + 1, sizeof(uint32_t));
	RetrievalSums sums = {0};

	for (size_t i = 0; i < count; i++)
	{
		check_interrupts();
		if (pairs[i]->relevant)
			ranks[relevant++] = i - first + 1;
		if (i + 1 == count || compare_bytes(pair_query(pairs[i]), pair_query(pairs[i + 1])) != 0)
		{
			retrieval_add(&sums, ranks, relevant);
			relevant = 0;
			first = i + 1;
		}
	}
	return sums;
}

SQL_FUNCTION(retrieval_final)
{
	RetrievalSums sums = measure(log_argument(fcinfo, 0));
	Datum values[RETRIEVAL_MEASURES];

	if (sums.queries == 0)
		PG_RETURN_NULL();
	for (int m = 0; m < RETRIEVAL_MEASURES; m++)
		values[m] = Float8GetDatum(sums.measures[m] / (double) sums.queries);
	return row_datum(fcinfo, values, NULL);
}
