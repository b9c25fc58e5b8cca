/*
 * Reading a catalog. All of it is plain SQL with the caller's snapshot and rights, so grants and
 * row security apply. A policy may run any SQL: hold no scratch memory while calling these.
 */
#pragma once

#include "pg/options.h"

#include "utils/array.h"
#include "utils/relcache.h"

#include "encoder/encoder.h"
#include "mesh/mesh.h"

/* Triggers fire in the order of their names, and this one should see what the others have done. */
#define CATALOG_TRIGGER "zz_catalog"

/* What a mesh or a query with no unit is taken to be in, unless the option "unit" says. */
#define USUAL_UNIT "mm"

typedef struct Catalog
{
	Oid table;
	const char *name;    /* qualified and quoted */
	Oid home;            /* the extension's schema */
	const char *unit;    /* of meshes that state none */
	const char *encoder; /* the name of the one that orders rows by shape, or "" for the usual */
} Catalog;

/* The schema of the function that is being called. */
Oid home_of(FunctionCallInfo fcinfo);

/* As SQL writes it. */
const char *qualified_name(Oid schema, const char *name);

/* The number of a column, or 0 if there is none. Fails if it is not of the type that it must be. */
int catalog_column(Relation table, const char *name, Oid home);

/* The trigger's arguments, which hold a catalog's options. */
enum
{
	TRIGGER_UNIT,
	TRIGGER_ENCODER,
	TRIGGER_ARGUMENTS
};

/* Takes the unit and the encoder from the trigger. Returns its name, or NULL if there is none. */
const char *read_trigger(Relation table, Catalog *catalog);

/* Whether a valid index of this method has an expression on the column, whatever its name. */
bool has_index_on(Relation table, const char *column, Oid method);

/* Reads its table, so take no scratch memory first. Fails unless it suits a catalog. */
const Encoder *ordering_encoder(FunctionCallInfo fcinfo, const Catalog *catalog);

/* Plain or partitioned. Only those can have the trigger. */
bool is_table(Oid relation);

/* From the first argument, which is then locked. A view or a foreign table may serve as one. */
Catalog catalog_argument(FunctionCallInfo fcinfo);

/* The length of the unit that an option names. Fails if it is none, or too large or too small. */
double given_millimetres(const char *unit);

/* The last argument, which may be NULL, with the defaults filled in. */
Settings *options_argument(FunctionCallInfo fcinfo, OptionLookup *lookup, const Option *table);

/* What it allocates is freed after each row. No value is NULL unless its column may be. */
typedef void RowVisitor(void *arg, int64 id, const Datum *values, const bool *nulls);

typedef struct RowQuery
{
	const char *columns; /* that the visitor gets */
	ArrayType *among;    /* ids, or NULL for all rows */
	const char *rest;    /* more conditions, each after AND, and ORDER BY; or NULL */
} RowQuery;

/* Visits the rows that have search data and are not marked as missing, and returns how many. */
uint64 visit_rows(const Catalog *catalog, RowQuery query, RowVisitor *visit, void *arg);

ArrayType *id_array(const int64 *ids, int count);

/* Copies the bytes of one row's columns. Returns false if there is no such row, or one is NULL. */
bool fetch_row(const Catalog *catalog, int64 id, const char *columns, Bytes *out, int count);

/* A view, or a partitioned table, has no key that would prevent it. */
__attribute__((noreturn)) void fail_doubled_id(const Catalog *catalog, int64 id);

/* The three numbers of a shape_size. */
const double *size_of(Datum value);

/* Of a column's value, in that memory context. */
Bytes kept_bytes(Datum value, MemoryContext context);
