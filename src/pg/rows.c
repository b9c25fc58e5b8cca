#include "pg/rows.h"

#include "catalog/pg_type.h"
#include "funcapi.h"
#include "utils/array.h"
#include "utils/fmgrprotos.h"
#include "utils/numeric.h"

#include "base/vector.h"

void
put_row(FunctionCallInfo fcinfo, Datum *values, bool *nulls)
{
	const ReturnSetInfo *result = (const ReturnSetInfo *) fcinfo->resultinfo;
	bool none[FUNC_MAX_ARGS] = {0};

	check_interrupts();
	tuplestore_putvalues(result->setResult, result->setDesc, values, nulls ? nulls : none);
}

Datum
floats_datum(const float *values, int count)
{
	size_t size = ARR_OVERHEAD_NONULLS(1) + count * sizeof(float);
	ArrayType *array = palloc(size);

	memset(array, 0, ARR_OVERHEAD_NONULLS(1));
	SET_VARSIZE(array, size);
	array->ndim = 1;
	array->elemtype = FLOAT4OID;
	ARR_DIMS(array)[0] = count;
	ARR_LBOUND(array)[0] = 1;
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

static void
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
