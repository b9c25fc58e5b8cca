/* What every file of SQL-callable functions needs. */
#pragma once

#include "postgres.h"

#include "fmgr.h"

#include "base/base.h"
#include "encode/corpus.h"

/* Defines the function that the SQL scripts name as 'pgshape_<name>'. */
#define SQL_FUNCTION(name)                                                                         \
	PGDLLEXPORT Datum pgshape_##name(PG_FUNCTION_ARGS);                                            \
	PG_FUNCTION_INFO_V1(pgshape_##name);                                                           \
	static Datum sql_##name(PG_FUNCTION_ARGS);                                                     \
	Datum pgshape_##name(PG_FUNCTION_ARGS)                                                         \
	{                                                                                              \
		ScratchMark mark = scratch_mark();                                                         \
		Datum result = sql_##name(fcinfo);                                                         \
                                                                                                   \
		scratch_release(mark);                                                                     \
		return result;                                                                             \
	}                                                                                              \
	static Datum sql_##name(PG_FUNCTION_ARGS)

/* The content of a bytea or of one of our types, detoasted and 4-aligned. */
Bytes datum_bytes(Datum datum);
Datum bytes_datum(Bytes bytes);

#define ARG_BYTES(n) datum_bytes(PG_GETARG_DATUM(n))

/* From the declared type of a mesh, depth_image, photo or shapevec argument. */
InputKind argument_kind(FunctionCallInfo fcinfo, int n);
Input argument_input(FunctionCallInfo fcinfo, int n);

/* Fails unless the bytes are a valid value. */
typedef void Validator(Bytes bytes);

Datum value_in(FunctionCallInfo fcinfo, const char *type, Validator *validate);
Datum value_recv(FunctionCallInfo fcinfo, Validator *validate);

/*
 * The input functions of a type whose binary form is its bytes, and whose text form is their
 * hexadecimal digits. All such types share pgshape_value_out and pgshape_value_send.
 */
#define VALUE_INPUT_FUNCTIONS(type, decode)                                                        \
	static void validate_##type(Bytes bytes)                                                       \
	{                                                                                              \
		(void) decode(bytes);                                                                      \
	}                                                                                              \
	SQL_FUNCTION(type##_in)                                                                        \
	{                                                                                              \
		return value_in(fcinfo, #type, validate_##type);                                           \
	}                                                                                              \
	SQL_FUNCTION(type##_recv)                                                                      \
	{                                                                                              \
		return value_recv(fcinfo, validate_##type);                                                \
	}
