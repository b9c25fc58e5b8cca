/*
 * Equality, order and hashes for every type, so that DISTINCT, UNION, joins and logical replication
 * can tell values apart. Indexes and hash partitions keep the order and the hashes: neither may
 * change.
 *
 * Two values are equal if their bytes are, however PostgreSQL stores them, and a smaller value
 * comes first. Vectors alone compare number by number, so that 0 equals -0 as it does in a real[].
 */
#include "pg/shapevec_datum.h"

#include "access/detoast.h"

#include "base/digest.h"

/*
 * Large values are compared a slice at a time, since unequal ones tend to differ early. The first
 * slice fits one TOAST chunk. Later ones grow, because a compressed value is unpacked from its
 * start for each.
 */
#define FIRST_SLICE 1024
#define SLICE_GROWTH 16

/* Reads no TOAST table. */
static size_t
content_size(Datum value)
{
	return toast_raw_datum_size(value) - VARHDRSZ;
}

static int
order_sizes(Datum a, Datum b)
{
	size_t left = content_size(a), right = content_size(b);

	return (left > right) - (left < right);
}

static bool
is_in_place(const struct varlena *value)
{
	return !VARATT_IS_EXTERNAL(value) && !VARATT_IS_COMPRESSED(value);
}

static bool
share_toast_pointer(const struct varlena *a, const struct varlena *b)
{
	return VARATT_IS_EXTERNAL_ONDISK(a) && VARATT_IS_EXTERNAL_ONDISK(b) &&
		   memcmp(a, b, TOAST_POINTER_SIZE) == 0;
}

static int
order_slices(struct varlena *a, struct varlena *b, size_t start, size_t length)
{
	struct varlena *left = detoast_attr_slice(a, (int32) start, (int32) length);
	struct varlena *right = detoast_attr_slice(b, (int32) start, (int32) length);
	int order = memcmp(VARDATA(left), VARDATA(right), length);

	pfree(left);
	pfree(right);
	return order;
}

/* Of two values of one size. */
static int
order_value(FunctionCallInfo fcinfo)
{
	struct varlena *a = PG_GETARG_RAW_VARLENA_P(0), *b = PG_GETARG_RAW_VARLENA_P(1);
	size_t size = content_size(PG_GETARG_DATUM(0));
	int order = 0;

	if (is_in_place(a) && is_in_place(b))
		return memcmp(VARDATA_ANY(a), VARDATA_ANY(b), size);
	if (share_toast_pointer(a, b))
		return 0;
	for (size_t start = 0, end = FIRST_SLICE; start < size && order == 0;
		 start = end, end *= SLICE_GROWTH)
	{
		check_interrupts();
		order = order_slices(a, b, start, MIN(end, size) - start);
	}
	return order;
}

static uint64_t
hash_value(Bytes bytes, uint64_t seed)
{
	return hash64(bytes.data, bytes.size, seed);
}

/* Sorts and indexes call these many times in one memory context, so they free what they fetch. */
static void
free_argument(FunctionCallInfo fcinfo, int n, Bytes bytes)
{
	void *value = (void *) (bytes.data - VARHDRSZ);

	PG_FREE_IF_COPY(value, n);
}

static int
order_shapevec(FunctionCallInfo fcinfo)
{
	Bytes left = ARG_BYTES(0), right = ARG_BYTES(1);
	ShapeVec a = shapevec_open(left), b = shapevec_open(right);
	int order = shapevec_order(&a, &b);

	free_argument(fcinfo, 0, left);
	free_argument(fcinfo, 1, right);
	return order;
}

static uint64_t
hash_shapevec(Bytes bytes, uint64_t seed)
{
	ShapeVec vec = shapevec_open(bytes);

	return shapevec_hash(&vec, seed);
}

/* -1, 0 or 1. */
static int
order_arguments(FunctionCallInfo fcinfo, int (*order_contents)(FunctionCallInfo))
{
	int order = order_sizes(PG_GETARG_DATUM(0), PG_GETARG_DATUM(1));

	if (order == 0)
		order = order_contents(fcinfo);
	return (order > 0) - (order < 0);
}

static uint64_t
hash_argument(FunctionCallInfo fcinfo, uint64_t (*hash_contents)(Bytes, uint64_t), uint64_t seed)
{
	Bytes bytes = ARG_BYTES(0);
	uint64_t hash = hash_contents(bytes, seed);

	free_argument(fcinfo, 0, bytes);
	return hash;
}

#define COMPARISON(kind, name, relation)                                                           \
	SQL_FUNCTION(kind##_##name)                                                                    \
	{                                                                                              \
		PG_RETURN_BOOL(order_arguments(fcinfo, order_##kind) relation 0);                          \
	}

#define EQUALITY_FUNCTIONS(kind)                                                                   \
	COMPARISON(kind, eq, ==)                                                                       \
	COMPARISON(kind, ne, !=)                                                                       \
	COMPARISON(kind, lt, <)                                                                        \
	COMPARISON(kind, le, <=)                                                                       \
	COMPARISON(kind, gt, >)                                                                        \
	COMPARISON(kind, ge, >=)                                                                       \
	SQL_FUNCTION(kind##_cmp)                                                                       \
	{                                                                                              \
		PG_RETURN_INT32(order_arguments(fcinfo, order_##kind));                                    \
	}                                                                                              \
	SQL_FUNCTION(kind##_hash)                                                                      \
	{                                                                                              \
		PG_RETURN_UINT32((uint32) hash_argument(fcinfo, hash_##kind, 0));                          \
	}                                                                                              \
	SQL_FUNCTION(kind##_hash_extended)                                                             \
	{                                                                                              \
		PG_RETURN_UINT64(hash_argument(fcinfo, hash_##kind, PG_GETARG_INT64(1)));                  \
	}

EQUALITY_FUNCTIONS(value)
EQUALITY_FUNCTIONS(shapevec)
