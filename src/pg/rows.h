/* Sets of rows, arrays and JSON as results. */
#pragma once

#include "pg/pg.h"

#include "utils/jsonb.h"

/* Adds a row to the result of a function that has called InitMaterializedSRF(). nulls may be NULL.
 */
void put_row(FunctionCallInfo fcinfo, Datum *values, bool *nulls);

/* A real[]. */
Datum floats_datum(const float *values, int count);

/* A real[] argument of one or two dimensions, all finite. It has no rows if it is NULL. */
Matrix argument_matrix(FunctionCallInfo fcinfo, int n);

/* These add to the jsonb being built. A NULL key means an element of an array. */
void push_key(JsonbParseState **state, const char *key);
void push_text(JsonbParseState **state, const char *key, const char *text);
void push_integer(JsonbParseState **state, const char *key, int64 number);
void push_floats(JsonbParseState **state, const char *key, const float *values, int count);
