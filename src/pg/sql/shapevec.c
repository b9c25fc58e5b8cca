/* The type shapevec: text and binary forms, casts, accessors and distances. */
#include "pg/shapevec_datum.h"

#include <inttypes.h>

#include "access/detoast.h"
#include "catalog/pg_type.h"
#include "common/shortest_dec.h"
#include "utils/array.h"
#include "utils/builtins.h"

#include "encoder/distance.h"
#include "encoder/shapevec_text.h"
#include "linalg/vector.h"
#include "pg/rows.h"

SQL_FUNCTION(shapevec_in)
{
	ShapeVec vec = shapevec_parse(PG_GETARG_CSTRING(0));

	return shapevec_datum(&vec);
}

SQL_FUNCTION(shapevec_out)
{
	ShapeVec vec = ARG_SHAPEVEC(0);
	char *text = palloc(shapevec_text_size(&vec));

	StaticAssertStmt(FLOAT_SHORTEST_DECIMAL_LEN - 1 <= FLOAT_TEXT_MAX, "floats print too long");
	shapevec_print(&vec, float_to_shortest_decimal_bufn, text);
	PG_RETURN_CSTRING(text);
}

static void
validate(Bytes bytes)
{
	(void) shapevec_decode(bytes);
}

SQL_FUNCTION(shapevec_recv)
{
	return value_recv(fcinfo, validate);
}

/* For real[] and float8[]. */
SQL_FUNCTION(shapevec_from_array)
{
	ArrayType *array = PG_GETARG_ARRAYTYPE_P(0);
	ShapeVec vec = {.dim = ArrayGetNItems(ARR_NDIM(array), ARR_DIMS(array)),
					.values = ARR_DATA_PTR(array)};

	if (ARR_NDIM(array) > 1)
		fail(BAD_DATA, "a shapevec needs a one-dimensional array");
	if (array_contains_nulls(array))
		fail(BAD_DATA, "a shapevec cannot hold NULL");
	shapevec_check_dim(vec.dim, vec.kind);
	if (ARR_ELEMTYPE(array) == FLOAT8OID)
	{
		float *numbers = scratch_alloc(vec.dim, sizeof(float));

		for (int i = 0; i < vec.dim; i++)
			numbers[i] = (float) ((const double *) vec.values)[i];
		vec.values = numbers;
	}
	if (!Kernel(floats_finite)(vec.values, vec.dim))
		fail(BAD_DATA, "a shapevec cannot hold NaN, infinity or a number past the range of real");
	return shapevec_datum(&vec);
}

SQL_FUNCTION(shapevec_to_real)
{
	ShapeVec vec = ARG_SHAPEVEC(0);
	ArrayType *array = blank_array(FLOAT4OID, sizeof(float), vec.dim, 0);

	shapevec_floats(&vec, (float *) ARR_DATA_PTR(array));
	PG_RETURN_ARRAYTYPE_P(array);
}

SQL_FUNCTION(shapevec_to_float8)
{
	ShapeVec vec = ARG_SHAPEVEC(0);
	ArrayType *array = blank_array(FLOAT8OID, sizeof(double), vec.dim, 0);
	double *items = (double *) ARR_DATA_PTR(array);
	float *numbers = scratch_alloc(vec.dim, sizeof(float));

	shapevec_floats(&vec, numbers);
	for (int i = 0; i < vec.dim; i++)
		items[i] = numbers[i];
	PG_RETURN_ARRAYTYPE_P(array);
}

SQL_FUNCTION(shapevec_dims)
{
	PG_RETURN_INT32(ARG_SHAPEVEC(0).dim);
}

SQL_FUNCTION(shapevec_norm)
{
	ShapeVec vec = ARG_SHAPEVEC(0);

	PG_RETURN_FLOAT8(shapevec_norm(&vec));
}

SQL_FUNCTION(shapevec_subject)
{
	PG_RETURN_TEXT_P(cstring_to_text(ARG_SHAPEVEC(0).subject == SUBJECT_MESH ? "mesh" : "view"));
}

SQL_FUNCTION(shapevec_encoder)
{
	uint64_t encoder = ARG_SHAPEVEC(0).encoder;

	if (encoder == 0)
		PG_RETURN_NULL();
	PG_RETURN_TEXT_P(cstring_to_text(psprintf("%016" PRIx64, encoder)));
}

/*
 * A query vector taken from a table reaches each row's call as the same TOAST pointer. A call site
 * keeps the value once it has seen a pointer twice running.
 */
typedef struct Operand
{
	struct varatt_external pointer;
	struct varlena *value;
} Operand;

static Datum
fetch_operand(FmgrInfo *site, int n, struct varlena *external)
{
	struct varatt_external pointer;

	if (!site->fn_extra)
		site->fn_extra = MemoryContextAllocZero(site->fn_mcxt, 2 * sizeof(Operand));

	Operand *last = (Operand *) site->fn_extra + n;

	VARATT_EXTERNAL_GET_POINTER(pointer, external);
	if (memcmp(&pointer, &last->pointer, sizeof(pointer)) != 0)
	{
		if (last->value)
			pfree(last->value);
		*last = (Operand){pointer, NULL};
		return PointerGetDatum(external);
	}
	if (!last->value)
	{
		struct varlena *value = detoast_attr(external);

		last->value =
			memcpy(MemoryContextAlloc(site->fn_mcxt, VARSIZE(value)), value, VARSIZE(value));
	}
	return PointerGetDatum(last->value);
}

static inline ShapeVec
operand(FunctionCallInfo fcinfo, int n)
{
	struct varlena *value = PG_GETARG_RAW_VARLENA_P(n);

	if (!VARATT_IS_EXTENDED(value))
		return shapevec_open((Bytes){(const uint8_t *) VARDATA(value), VARSIZE(value) - VARHDRSZ});
	if (VARATT_IS_EXTERNAL_ONDISK(value))
		return datum_shapevec(fetch_operand(fcinfo->flinfo, n, value));
	return ARG_SHAPEVEC(n);
}

/* Not SQL_FUNCTIONs: these hold nothing, and the bookkeeping would be a twentieth of a scan. */
#define DISTANCE_FUNCTION(name)                                                                    \
	PGDLLEXPORT Datum pgshape_##name(PG_FUNCTION_ARGS);                                            \
	PG_FUNCTION_INFO_V1(pgshape_##name);                                                           \
	Datum pgshape_##name(PG_FUNCTION_ARGS)                                                         \
	{                                                                                              \
		ShapeVec a = operand(fcinfo, 0), b = operand(fcinfo, 1);                                   \
                                                                                                   \
		PG_RETURN_FLOAT8(name(&a, &b));                                                            \
	}

DISTANCE_FUNCTION(shapevec_cosine)
DISTANCE_FUNCTION(shapevec_euclidean)
