#include "pg/models.h"

#include "access/detoast.h"
#include "catalog/pg_type.h"
#include "executor/spi.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/rls.h"
#include "utils/snapmgr.h"

typedef struct Prepared
{
	struct Prepared *next;
	SPIPlanPtr plan;
	char query[];
} Prepared;

static SPIPlanPtr
prepared(const char *query)
{
	static Prepared *all;

	for (const Prepared *each = all; each; each = each->next)
		if (strcmp(each->query, query) == 0)
			return each->plan;

	SPIPlanPtr plan = SPI_prepare_cursor(query, 1, (Oid[]){TEXTOID}, CURSOR_OPT_GENERIC_PLAN);
	size_t size = strlen(query) + 1;

	if (!plan || SPI_keepplan(plan) != 0)
		elog(ERROR, "could not prepare \"%s\"", query);

	Prepared *fresh = MemoryContextAlloc(TopMemoryContext, sizeof(Prepared) + size);

	*fresh = (Prepared){all, plan};
	memcpy(fresh->query, query, size);
	all = fresh;
	return plan;
}

/* The tables are in the same schema as the function being called. */
static Oid
home_schema(FunctionCallInfo fcinfo)
{
	return get_func_namespace(fcinfo->flinfo->fn_oid);
}

/* The model of that name or, with no name, of that id. NULL if the caller sees no such row. */
static CachedModel *
read_table(FunctionCallInfo fcinfo, const char *name, uint64_t id, const ModelType *type)
{
	CachedModel *found = NULL;

	PushActiveSnapshot(ActiveSnapshotSet() ? GetActiveSnapshot() : GetTransactionSnapshot());
	SPI_connect();

	const char *query =
		psprintf("SELECT %s FROM %s%s", type->noun,
				 quote_qualified_identifier(get_namespace_name(home_schema(fcinfo)), type->table),
				 name ? " WHERE name OPERATOR(pg_catalog.=) $1" : "");
	Datum argument = CStringGetTextDatum(name ? name : "");

	if (SPI_execute_plan(prepared(query), &argument, NULL, true, 0) != SPI_OK_SELECT)
		elog(ERROR, "could not run \"%s\"", query);
	for (uint64 row = 0; row < SPI_processed && !found; row++)
	{
		bool is_null;
		Datum value = SPI_getbinval(SPI_tuptable->vals[row], SPI_tuptable->tupdesc, 1, &is_null);

		if (!is_null && (name || datum_digest(value).low == id))
			found = model_cache_datum(value, type);
	}
	SPI_finish();
	PopActiveSnapshot();
	return found;
}

/* A policy may give another answer each time, so it is asked each time. */
static bool
has_row_security(FunctionCallInfo fcinfo, const ModelType *type)
{
	Oid table = get_relname_relid(type->table, home_schema(fcinfo));

	return check_enable_rls(table, InvalidOid, true) == RLS_ENABLED;
}

Model
model_named(FunctionCallInfo fcinfo, const char *name, const ModelType *type)
{
	Bytes alias = {(const uint8_t *) name, strlen(name)};
	CachedModel *entry = model_cache_find_alias(ALIAS_NAME, alias, type);
	Model builtin;

	if (entry)
		return model_hold(entry);
	entry = read_table(fcinfo, name, 0, type);
	if (!entry && type->find_builtin && type->find_builtin(name, &builtin))
		return builtin;
	if (!entry)
		ereport(
			ERROR, errcode(ERRCODE_UNDEFINED_OBJECT),
			errmsg("%s \"%s\" does not exist", type->noun, name),
			name[0] == '{'
				? errhint("This argument names the %s. Pass options by name, as in options => %s.",
						  type->noun, quote_literal_cstr(name))
				: errhint("List the names with SELECT name FROM %s, or add it with INSERT INTO %s "
						  "SELECT %s, train_%s(...) FROM ...",
						  type->table, type->table, quote_literal_cstr(name), type->noun));
	if (!has_row_security(fcinfo, type))
		model_cache_set_alias(entry, ALIAS_NAME, alias);
	return model_hold(entry);
}

static Model
model_from_datum(Datum value, const ModelType *type)
{
	const uint8_t *pointer = (const uint8_t *) DatumGetPointer(value);

	if (!VARATT_IS_EXTERNAL_ONDISK(pointer))
		return model_hold(model_cache_datum(value, type));

	Bytes alias = {pointer, TOAST_POINTER_SIZE};
	CachedModel *entry = model_cache_find_alias(ALIAS_POINTER, alias, type);

	if (!entry)
	{
		entry = model_cache_datum(value, type);
		model_cache_set_alias(entry, ALIAS_POINTER, alias);
	}
	return model_hold(entry);
}

Model
model_argument(FunctionCallInfo fcinfo, int n, const ModelType *type)
{
	if (argument_type(fcinfo, n) != TEXTOID)
		return model_from_datum(PG_GETARG_DATUM(n), type);

	char *name = ARG_STRING(n);
	Model model = model_named(fcinfo, name, type);

	pfree(name);
	return model;
}

bool
model_with_id(FunctionCallInfo fcinfo, uint64_t id, const ModelType *type, Model *out)
{
	CachedModel *entry = read_table(fcinfo, NULL, id, type);

	if (entry)
		*out = model_hold(entry);
	return entry != NULL;
}
