#include "pg/rows.h"

#include "catalog/pg_type.h"
#include "funcapi.h"
#include "utils/numeric.h"

#include "linalg/vector.h"

static bool no_nulls[FUNC_MAX_ARGS];

Datum
row_datum(FunctionCallInfo fcinfo, Datum *values, bool *nulls)
{
	TupleDesc columns;

	if (get_call_result_type(fcinfo, NULL, &columns) != TYPEFUNC_COMPOSITE)
		elog(ERROR, "return type must be a row type");
	return HeapTupleGetDatum(
		heap_form_tuple(BlessTupleDesc(columns), values, nulls ? nulls : no_nulls));
}

void
put_row(FunctionCallInfo fcinfo, Datum *values, bool *nulls)
{
	const ReturnSetInfo *result = (const ReturnSetInfo *) fcinfo->resultinfo;

	check_interrupts();
	tuplestore_putvalues(result->setResult, result->setDesc, values, nulls ? nulls : no_nulls);
}

ArrayType *
blank_array(Oid type, size_t item_size, int rows, int columns)
{
	int dimensions = columns > 0 ? 2 : 1;
	size_t header = ARR_OVERHEAD_NONULLS(dimensions);
	ArrayType *array =
		(ArrayType *) new_value(header - VARHDRSZ + item_size * rows * MAX(columns, 1));

	array->ndim = dimensions;
	array->dataoffset = 0;
	array->elemtype = type;
	for (int i = 0; i < dimensions; i++)
	{
		ARR_DIMS(array)[i] = i == 0 ? rows : columns;
		ARR_LBOUND(array)[i] = 1;
	}
	return array;
}

Datum
doubles_datum(const void *values, int rows, int columns)
{
	ArrayType *array = blank_array(FLOAT8OID, sizeof(double), rows, columns);

	memcpy(ARR_DATA_PTR(array), values, sizeof(double) * rows * MAX(columns, 1));
	return PointerGetDatum(array);
}

void
refuse_nulls(ArrayType *array, const char *name)
{
	if (array_contains_nulls(array))
		fail(BAD_ARGUMENT, "%s must not contain NULL", name);
}

int
table_width(ArrayType *array, const char *name)
{
	refuse_nulls(array, name);
	return ARR_NDIM(array) == 2 ? ARR_DIMS(array)[1] : 0;
}

Datum
floats_datum(const float *values, int count)
{
	ArrayType *array = blank_array(FLOAT4OID, sizeof(float), count, 0);

	memcpy(ARR_DATA_PTR(array), values, count * sizeof(float));
	return PointerGetDatum(array);
}

Matrix
argument_matrix(FunctionCallInfo fcinfo, int n)
{
	ArrayType *array = PG_ARGISNULL(n) ? NULL : PG_GETARG_ARRAYTYPE_P(n);

	if (!array || ARR_NDIM(array) == 0)
		return (Matrix){0};

	Matrix matrix = {ARR_NDIM(array) > 1 ? ARR_DIMS(array)[0] : 1,
					 ARR_DIMS(array)[ARR_NDIM(array) - 1], (float *) ARR_DATA_PTR(array)};

	if (ARR_NDIM(array) > 2 || array_contains_nulls(array) ||
		!Kernel(floats_finite)(matrix.data, matrix.rows * matrix.cols))
		fail(BAD_ARGUMENT, "argument %d must have one or two dimensions, and only finite numbers",
			 n + 1);
	return matrix;
}

static JsonbValue
string_value(const char *text)
{
	return (JsonbValue){.type = jbvString, .val.string = {(int) strlen(text), pstrdup(text)}};
}

void
push_key(JsonbParseState **state, const char *key)
{
	if (!key)
		return;

	JsonbValue value = string_value(key);

	pushJsonbValue(state, WJB_KEY, &value);
}

void
push_value(JsonbParseState **state, const char *key, JsonbValue value)
{
	push_key(state, key);
	pushJsonbValue(state, key ? WJB_VALUE : WJB_ELEM, &value);
}

void
push_text(JsonbParseState **state, const char *key, const char *text)
{
	push_value(state, key, string_value(text));
}

void
push_integer(JsonbParseState **state, const char *key, int64 number)
{
	push_value(state, key,
			   (JsonbValue){.type = jbvNumeric, .val.numeric = int64_to_numeric(number)});
}

void
push_floats(JsonbParseState **state, const char *key, const float *values, int count)
{
	push_key(state, key);
	pushJsonbValue(state, WJB_BEGIN_ARRAY, NULL);
	for (int i = 0; i < count; i++)
	{
		Datum number = DirectFunctionCall1(float4_numeric, Float4GetDatum(values[i]));

		push_value(state, NULL,
				   (JsonbValue){.type = jbvNumeric, .val.numeric = DatumGetNumeric(number)});
	}
	pushJsonbValue(state, WJB_END_ARRAY, NULL);
}
