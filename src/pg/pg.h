/* What every file of SQL-callable functions needs. */
#pragma once

#include "postgres.h"

#include "access/htup.h"
#include "fmgr.h"
#include "utils/builtins.h"
#if PG_VERSION_NUM >= 160000
#include "varatt.h"
#endif

#include "base/base.h"
#include "encoder/corpus.h"

/* Scratch memory, cached models and a progress report are held until the call ends. */
typedef struct Call
{
	ScratchMark scratch;
	int models;
	bool progress;
} Call;

Call call_begin(void);
void call_end(Call call);

/* From then on, an error ends the calls that it leaves. */
void calls_init(void);

/* Defines the function that the SQL scripts name as 'pgshape_<name>'. */
#define SQL_FUNCTION(name)                                                                         \
	PGDLLEXPORT Datum pgshape_##name(PG_FUNCTION_ARGS);                                            \
	PG_FUNCTION_INFO_V1(pgshape_##name);                                                           \
	static Datum sql_##name(PG_FUNCTION_ARGS);                                                     \
	Datum pgshape_##name(PG_FUNCTION_ARGS)                                                         \
	{                                                                                              \
		Call call = call_begin();                                                                  \
		Datum result = sql_##name(fcinfo);                                                         \
                                                                                                   \
		call_end(call);                                                                            \
		return result;                                                                             \
	}                                                                                              \
	static Datum sql_##name(PG_FUNCTION_ARGS)

/* The content of a bytea or of one of our types, detoasted and 4-aligned. */
Bytes datum_bytes(Datum datum);
Datum bytes_datum(Bytes bytes);

/* At most the first `size` bytes. It fetches no more of a TOASTed value. */
Bytes datum_header(Datum datum, int size);

/* As bytes_datum(), but it takes over the bytes, which start a block from mem_alloc(). */
Datum adopted_datum(Bytes bytes);

/* Detoasted, and in the current memory context. */
Datum datum_copy(Datum datum);

/* With room for `size` bytes, which the caller fills. */
struct varlena *new_value(size_t size);

#define ARG_BYTES(n) datum_bytes(PG_GETARG_DATUM(n))
#define ARG_STRING(n) text_to_cstring(PG_GETARG_TEXT_PP(n))
#define OPTIONAL_STRING(n) (PG_ARGISNULL(n) ? NULL : ARG_STRING(n))

/* The caller releases it with ReleaseSysCache(). */
HeapTuple catalog_row(int cache, Oid oid);

/* As declared. */
Oid argument_type(FunctionCallInfo fcinfo, int n);

/* From the declared type of a mesh, depth_image, photo or shapevec argument. */
InputKind argument_kind(FunctionCallInfo fcinfo, int n);
Input argument_input(FunctionCallInfo fcinfo, int n);

/* Fails unless the bytes are a valid value. */
typedef void Validator(Bytes bytes);

Datum value_in(FunctionCallInfo fcinfo, const char *type, Validator *validate);
Datum value_recv(FunctionCallInfo fcinfo, Validator *validate);

/* The hexadecimal digits that value_in() reads. */
char *value_text(Bytes bytes);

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
