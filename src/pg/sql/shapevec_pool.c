/* The aggregate pool(shapevec). */
#include "pg/shapevec_datum.h"

#include "linalg/vector.h"
#include "pg/aggregate.h"

/*
 * The state is a bytea, so that shards can send it. Any user can forge one, and in a row it is only
 * 4-aligned. Sums of encodings are exact in a double, so the order of the rows does not matter.
 */
typedef struct __attribute__((packed, aligned(4))) Pool
{
	int32 length_word;
	int32 dim;
	uint64 encoder;
	uint32 mesh;
	uint32 kind;
	double count;
	double sums[];
} Pool;

static size_t
pool_size(int dim)
{
	return sizeof(Pool) + dim * sizeof(double);
}

static Pool *
pool_argument(FunctionCallInfo fcinfo, int n)
{
	Pool *pool = argument_state(fcinfo, n);

	if (VARSIZE(pool) < sizeof(Pool) || pool->dim < 1 || pool->dim > MAX_DIMENSIONS ||
		VARSIZE(pool) != pool_size(pool->dim) || pool->kind > BYTE_NUMBERS)
		fail(BAD_DATA, "invalid state of pool(shapevec)");
	return pool;
}

static ShapeVec
pooled_vector(const Pool *pool)
{
	return (ShapeVec){pool->encoder, pool->mesh ? SUBJECT_MESH : SUBJECT_VIEW, pool->dim,
					  pool->kind};
}

static Pool *
pool_create(const ShapeVec *like)
{
	Pool *pool = palloc0(pool_size(like->dim));

	*pool = (Pool){0, like->dim, like->encoder, like->subject == SUBJECT_MESH, like->kind};
	SET_VARSIZE(pool, pool_size(like->dim));
	return pool;
}

static void
pool_admit(Pool *pool, const ShapeVec *like, double count)
{
	ShapeVec own = pooled_vector(pool);

	shapevec_check_alike(&own, like, "pool");
	pool->kind = MIN(own.kind, like->kind);
	pool->count += count;
}

SQL_FUNCTION(shapevec_pool_add)
{
	if (PG_ARGISNULL(1))
		return unchanged_state(fcinfo);

	ShapeVec vec = ARG_SHAPEVEC(1);
	Pool *pool = PG_ARGISNULL(0) ? pool_create(&vec) : pool_argument(fcinfo, 0);
	float *numbers = scratch_alloc(vec.dim, sizeof(float));

	pool_admit(pool, &vec, 1);
	shapevec_floats(&vec, numbers);
	for (int i = 0; i < vec.dim; i++)
		pool->sums[i] += numbers[i];
	PG_RETURN_POINTER(pool);
}

SQL_FUNCTION(shapevec_pool_combine)
{
	Pool *pool = pool_argument(fcinfo, 0);
	const Pool *other = pool_argument(fcinfo, 1);
	ShapeVec like = pooled_vector(other);

	pool_admit(pool, &like, other->count);
	for (int i = 0; i < like.dim; i++)
		pool->sums[i] += other->sums[i];
	PG_RETURN_POINTER(pool);
}

SQL_FUNCTION(shapevec_pool_final)
{
	const Pool *pool = pool_argument(fcinfo, 0);
	ShapeVec vec = pooled_vector(pool);
	float *numbers = scratch_alloc(vec.dim, sizeof(float));
	double divisor = pool->count;

	if (vec.encoder != 0)
	{
		double squares = 0;

		for (int i = 0; i < vec.dim; i++)
			squares += pool->sums[i] * pool->sums[i];
		divisor = squares > 0 ? sqrt(squares) : 1;
		vec.subject = SUBJECT_MESH;
	}
	for (int i = 0; i < vec.dim; i++)
		numbers[i] = (float) (pool->sums[i] / divisor);
	if (!Kernel(floats_finite)(numbers, vec.dim))
		fail(BAD_DATA, "invalid state of pool(shapevec)");
	shapevec_check_dim(vec.dim, vec.kind);
	shapevec_set_floats(&vec, numbers);
	return shapevec_datum(&vec);
}
