#include "pg/catalog/table.h"

#include "access/relation.h"
#include "catalog/pg_type.h"
#include "executor/spi.h"
#include "nodes/params.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/rel.h"
#include "utils/syscache.h"

#include "pg/rows.h"

/* The columns that the functions read. The extension's own types have no fixed number. */
static const struct
{
	const char *name;
	Oid type;
	const char *own_type;
} columns[] = {
	{"id", INT8OID},
	{"mesh", .own_type = "mesh"},
	{"missing", TIMESTAMPTZOID},
	{"shape_size", FLOAT8ARRAYOID},
	{"shape_vec", .own_type = "shapevec"},
	{"shape_sketch", BYTEAOID},
	{"shape_data", BYTEAOID},
};

Oid
home_of(FunctionCallInfo fcinfo)
{
	return get_func_namespace(fcinfo->flinfo->fn_oid);
}

const char *
qualified_name(Oid schema, const char *name)
{
	return quote_qualified_identifier(get_namespace_name_or_temp(schema), name);
}

static Oid
column_type(const char *name, Oid home)
{
	size_t i = 0;

	while (i + 1 < COUNT_OF(columns) && strcmp(columns[i].name, name) != 0)
		i++;
	if (!columns[i].own_type)
		return columns[i].type;
	return GetSysCacheOid2(TYPENAMENSP, Anum_pg_type_oid, CStringGetDatum(columns[i].own_type),
						   ObjectIdGetDatum(home));
}

int
catalog_column(Relation table, const char *name, Oid home)
{
	int number = SPI_fnumber(RelationGetDescr(table), name);

	if (number <= 0)
		return 0;

	Oid found = SPI_gettypeid(RelationGetDescr(table), number), wanted = column_type(name, home);

	if (found != wanted)
		ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
				errmsg("column \"%s\" of \"%s\" has the type %s, but a catalog's has %s", name,
					   RelationGetRelationName(table), format_type_be(found),
					   format_type_be(wanted)),
				errhint("Rename the column, or change its type."));
	return number;
}

const char *
trigger_unit(Relation table)
{
	for (int i = 0; table->trigdesc && i < table->trigdesc->numtriggers; i++)
	{
		const Trigger *trigger = &table->trigdesc->triggers[i];

		if (trigger->tgnargs == 1 && strcmp(get_func_name(trigger->tgfoid), "catalog_keep") == 0)
			return pstrdup(trigger->tgargs[0]);
	}
	return NULL;
}

Catalog
catalog_argument(FunctionCallInfo fcinfo)
{
	Relation table = try_relation_open(PG_GETARG_OID(0), AccessShareLock);

	if (!table)
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_TABLE),
				errmsg("there is no table with the OID %u", PG_GETARG_OID(0)));

	const char *unit = trigger_unit(table);
	Catalog catalog = {RelationGetRelid(table),
					   qualified_name(RelationGetNamespace(table), RelationGetRelationName(table)),
					   home_of(fcinfo), unit ? unit : USUAL_UNIT};

	/* The search data comes last in the list, and its lack says the most. */
	for (size_t i = COUNT_OF(columns); i-- > 0;)
		if (!catalog_column(table, columns[i].name, catalog.home))
			ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
					errmsg("\"%s\" is not a catalog", RelationGetRelationName(table)),
					errdetail("It has no column \"%s\".", columns[i].name),
					errhint("A table of meshes becomes one with SELECT catalog_create(%s).",
							quote_literal_cstr(catalog.name)));
	relation_close(table, NoLock);
	return catalog;
}

Settings *
options_argument(FunctionCallInfo fcinfo, OptionLookup *lookup, const Option *table)
{
	Settings *given = palloc0(sizeof(Settings)), *resolved = palloc0(sizeof(Settings));

	if (!PG_ARGISNULL(PG_NARGS() - 1))
		settings_from_jsonb(given, PG_GETARG_JSONB_P(PG_NARGS() - 1), lookup);
	settings_resolve(resolved, given, table);
	pfree(given);
	return resolved;
}

/* Takes rows straight from the executor, so that a scan stores none. */
typedef struct Receiver
{
	DestReceiver base;
	RowVisitor *visit;
	void *arg;
	MemoryContext per_row;
	uint64 count;
} Receiver;

static bool
receive_row(TupleTableSlot *slot, DestReceiver *base)
{
	Receiver *receiver = (Receiver *) base;

	slot_getallattrs(slot);
	if (slot->tts_isnull[0])
		return true;

	MemoryContext caller = MemoryContextSwitchTo(receiver->per_row);

	receiver->visit(receiver->arg, DatumGetInt64(slot->tts_values[0]), slot->tts_values + 1,
					slot->tts_isnull + 1);
	receiver->count++;
	MemoryContextSwitchTo(caller);
	MemoryContextReset(receiver->per_row);
	return true;
}

static void
start_receiving(DestReceiver *base, int operation, TupleDesc row)
{
}

static void
stop_receiving(DestReceiver *base)
{
}

uint64
visit_rows(const Catalog *catalog, RowQuery query, RowVisitor *visit, void *arg)
{
	Receiver receiver = {
		{receive_row, start_receiving, stop_receiving, stop_receiving, DestTuplestore},
		visit,
		arg,
		AllocSetContextCreate(CurrentMemoryContext, "pgshape catalog row", ALLOCSET_DEFAULT_SIZES)};
	ParamListInfo parameters = makeParamList(1);
	char *sql = psprintf("SELECT id, %s FROM %s WHERE missing IS NULL AND shape_vec IS NOT NULL "
						 "AND shape_size IS NOT NULL AND shape_sketch IS NOT NULL "
						 "AND shape_data IS NOT NULL %s %s",
						 query.columns, catalog->name,
						 query.among ? "AND id OPERATOR(pg_catalog.=) ANY ($1)" : "",
						 query.rest ? query.rest : "");

	parameters->params[0] = (ParamExternData){PointerGetDatum(query.among), !query.among,
											  PARAM_FLAG_CONST, INT8ARRAYOID};
	SPI_connect();
	if (SPI_execute_extended(sql, &(SPIExecuteOptions){.params = parameters,
													   .read_only = true,
													   .dest = &receiver.base}) != SPI_OK_SELECT)
		elog(ERROR, "could not run \"%s\"", sql);
	SPI_finish();
	MemoryContextDelete(receiver.per_row);
	return receiver.count;
}

ArrayType *
id_array(const int64 *ids, int count)
{
	if (count == 0)
		return construct_empty_array(INT8OID);

	ArrayType *array = blank_array(INT8OID, sizeof(int64), count, 0);

	memcpy(ARR_DATA_PTR(array), ids, count * sizeof(int64));
	return array;
}

Bytes
kept_bytes(Datum value, MemoryContext context)
{
	MemoryContext caller = MemoryContextSwitchTo(context);
	Bytes bytes = datum_bytes(datum_copy(value));

	MemoryContextSwitchTo(caller);
	return bytes;
}

typedef struct Fetch
{
	Bytes *out;
	int count;
	MemoryContext context;
	bool found;
} Fetch;

static void
keep_columns(void *arg, int64 id, const Datum *values, const bool *nulls)
{
	Fetch *fetch = arg;

	fetch->found = !memchr(nulls, true, fetch->count);
	for (int i = 0; i < fetch->count && fetch->found; i++)
		fetch->out[i] = kept_bytes(values[i], fetch->context);
}

bool
fetch_row(const Catalog *catalog, int64 id, const char *names, Bytes *out, int count)
{
	Fetch fetch = {out, count, CurrentMemoryContext};

	(void) visit_rows(catalog, (RowQuery){names, id_array(&id, 1)}, keep_columns, &fetch);
	return fetch.found;
}
