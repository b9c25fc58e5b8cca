/* Rows, arrays and JSON as results. */
#pragma once

#include "pg/pg.h"

#include "utils/array.h"
#include "utils/jsonb.h"

/* The result of a function that returns one row. nulls may be NULL, here and below. */
Datum row_datum(FunctionCallInfo fcinfo, Datum *values, bool *nulls);

/* Adds a row to the result of a function that has called InitMaterializedSRF(). */
void put_row(FunctionCallInfo fcinfo, Datum *values, bool *nulls);

/* An array for the caller to fill: a list if `columns` is 0, and else a table. */
ArrayType *blank_array(Oid type, size_t item_size, int rows, int columns);

/* A float8[] of that form, from doubles in row order. */
Datum doubles_datum(const void *values, int rows, int columns);

/* Fails if the argument of that name holds a NULL. */
void refuse_nulls(ArrayType *array, const char *name);

/* The same, and returns the number of columns, or 0 if it is not a table. */
int table_width(ArrayType *array, const char *name);

/* A real[]. */
Datum floats_datum(const float *values, int count);

/* A real[] argument of one or two dimensions, all finite. It has no rows if it is NULL. */
Matrix argument_matrix(FunctionCallInfo fcinfo, int n);

/* These add to the jsonb being built. A NULL key means an element of an array. */
void push_key(JsonbParseState **state, const char *key);
void push_value(JsonbParseState **state, const char *key, JsonbValue value);
void push_text(JsonbParseState **state, const char *key, const char *text);
void push_integer(JsonbParseState **state, const char *key, int64 number);
void push_floats(JsonbParseState **state, const char *key, const float *values, int count);
