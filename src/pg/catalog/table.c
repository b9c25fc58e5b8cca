#include "pg/catalog/table.h"

#include "access/genam.h"
#include "access/relation.h"
#include "catalog/pg_type.h"
#include "executor/spi.h"
#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "nodes/params.h"
#include "optimizer/optimizer.h"
#include "parser/parsetree.h"
#include "rewrite/prs2lock.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/rel.h"
#include "utils/syscache.h"

#include "catalog/entry.h"
#include "catalog/likeness.h"
#include "mesh/unit.h"
#include "pg/encoder.h"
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
read_trigger(Relation table, Catalog *catalog)
{
	for (int i = 0; table->trigdesc && i < table->trigdesc->numtriggers; i++)
	{
		const Trigger *trigger = &table->trigdesc->triggers[i];

		if (trigger->tgnargs == TRIGGER_ARGUMENTS &&
			strcmp(get_func_name(trigger->tgfoid), "catalog_keep") == 0)
		{
			catalog->unit = pstrdup(trigger->tgargs[TRIGGER_UNIT]);
			catalog->encoder = pstrdup(trigger->tgargs[TRIGGER_ENCODER]);
			return pstrdup(trigger->tgname);
		}
	}
	return NULL;
}

bool
has_index_on(Relation table, const char *name, Oid method)
{
	int column = get_attnum(RelationGetRelid(table), name);
	ListCell *cell;
	bool found = false;

	foreach(cell, RelationGetIndexList(table))
	{
		Relation index = index_open(lfirst_oid(cell), AccessShareLock);
		Bitmapset *covered = NULL;

		pull_varattnos((Node *) RelationGetIndexExpressions(index), 1, &covered);
		found |= index->rd_rel->relam == method && index->rd_index->indisvalid &&
				 bms_is_member(column - FirstLowInvalidHeapAttributeNumber, covered);
		index_close(index, AccessShareLock);
	}
	return found;
}

const Encoder *
ordering_encoder(FunctionCallInfo fcinfo, const Catalog *catalog)
{
	Model model = catalog->encoder[0] ? model_named(fcinfo, catalog->encoder, &encoder_type)
									  : builtin_encoder(CATALOG_ENCODER);

	if (!serves_catalogs(model.decoded))
		ereport(
			ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
			errmsg("encoder \"%s\" cannot order the rows of a catalog", catalog->encoder),
			errdetail("It must be fitted from the built-in encoder " CATALOG_ENCODER
					  ", whose vectors the rows keep."),
			errhint("Train it on meshes with no options, as in train_encoder(mesh, NULL, label)."));
	return model.decoded;
}

static bool read_trigger_behind(Relation relation, Catalog *catalog);

static bool
read_trigger_of(Oid relation, Catalog *catalog)
{
	Relation source = try_relation_open(relation, AccessShareLock);
	bool found = source && read_trigger_behind(source, catalog);

	if (source)
		relation_close(source, NoLock);
	return found;
}

/* Adds to the list each relation that a query reads. */
static bool
list_sources(Node *node, void *sources)
{
	if (node && IsA(node, Query))
		return query_tree_walker((Query *) node, list_sources, sources, QTW_EXAMINE_RTES_BEFORE);
	if (!node || !IsA(node, RangeTblEntry))
		return expression_tree_walker(node, list_sources, sources);
	*(List **) sources = lappend_oid(*(List **) sources, ((RangeTblEntry *) node)->relid);
	return false;
}

/*
 * A view has the options of the catalog that its search data comes from. PostgreSQL records no
 * origin for the columns of a UNION, so there it is the first catalog that the view reads.
 */
static bool
read_trigger_behind(Relation relation, Catalog *catalog)
{
	bool found = read_trigger(relation, catalog) != NULL;
	char kind = relation->rd_rel->relkind;
	Oid view = RelationGetRelid(relation);
	AttrNumber sketch = get_attnum(view, "shape_sketch");
	List *sources = NIL;
	ListCell *cell;

	if (found || sketch <= 0 || (kind != RELKIND_VIEW && kind != RELKIND_MATVIEW))
		return found;
	check_stack_depth();
	for (int i = 0; relation->rd_rules && i < relation->rd_rules->numLocks; i++)
	{
		const RewriteRule *rule = relation->rd_rules->rules[i];

		if (rule->event != CMD_SELECT)
			continue;

		Query *query = linitial_node(Query, rule->actions);
		Oid origin = get_tle_by_resno(query->targetList, sketch)->resorigtbl;

		if (origin)
			sources = list_make1_oid(origin);
		else
			(void) list_sources((Node *) query, &sources);
	}

	/* Before version 16, a view's query also lists the view. */
	foreach(cell, sources)
		found = found || (lfirst_oid(cell) != view && read_trigger_of(lfirst_oid(cell), catalog));
	return found;
}

bool
is_table(Oid relation)
{
	char kind = get_rel_relkind(relation);

	return kind == RELKIND_RELATION || kind == RELKIND_PARTITIONED_TABLE;
}

__attribute__((noreturn)) static void
refuse_table(const Catalog *catalog, const char *what, const char *name)
{
	ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
			errmsg("\"%s\" is not a catalog", get_rel_name(catalog->table)),
			errdetail("It has no %s \"%s\".", what, name),
			is_table(catalog->table)
				? errhint("A table of meshes becomes one with SELECT catalog_create(%s).",
						  quote_literal_cstr(catalog->name))
				: errhint("Give a catalog, or a view that selects all its columns."));
}

Catalog
catalog_argument(FunctionCallInfo fcinfo)
{
	Relation table = try_relation_open(PG_GETARG_OID(0), AccessShareLock);

	if (!table)
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_TABLE),
				errmsg("there is no table with the OID %u", PG_GETARG_OID(0)));

	Catalog catalog = {RelationGetRelid(table),
					   qualified_name(RelationGetNamespace(table), RelationGetRelationName(table)),
					   home_of(fcinfo), USUAL_UNIT, ""};
	bool has_trigger = read_trigger_behind(table, &catalog);

	/* The search data comes last in the list, and its lack says the most. */
	for (size_t i = COUNT_OF(columns); i-- > 0;)
		if (!catalog_column(table, columns[i].name, catalog.home))
			refuse_table(&catalog, "column", columns[i].name);

	/* A copy of a catalog has its columns, but its new and changed rows would not be found. */
	if (!has_trigger && is_table(catalog.table))
		refuse_table(&catalog, "trigger", CATALOG_TRIGGER);
	relation_close(table, NoLock);
	return catalog;
}

double
given_millimetres(const char *unit)
{
	return unit_millimetres(unit, 1000 * unit_metres(unit));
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

const double *
size_of(Datum value)
{
	ArrayType *array = DatumGetArrayTypeP(value);

	if (ARR_NDIM(array) != 1 || ARR_DIMS(array)[0] != 3 || ARR_HASNULL(array))
		fail(BAD_DATA, "invalid shape_size: it must have three numbers");
	return (const double *) ARR_DATA_PTR(array);
}

Bytes
kept_bytes(Datum value, MemoryContext context)
{
	MemoryContext caller = MemoryContextSwitchTo(context);
	Bytes bytes = datum_bytes(datum_copy(value));

	MemoryContextSwitchTo(caller);
	return bytes;
}

void
fail_doubled_id(const Catalog *catalog, int64 id)
{
	ereport(
		ERROR, errcode(ERRCODE_CARDINALITY_VIOLATION),
		errmsg("catalog %s has more than one row with the id %lld", catalog->name, (long long) id));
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

	if (visit_rows(catalog, (RowQuery){names, id_array(&id, 1)}, keep_columns, &fetch) > 1)
		fail_doubled_id(catalog, id);
	return fetch.found;
}
