#include "pg/catalog/pgvector.h"

#include "access/relation.h"
#include "catalog/pg_am.h"
#include "commands/defrem.h"
#include "common/shortest_dec.h"
#include "lib/stringinfo.h"
#include "miscadmin.h"
#include "storage/bufmgr.h"
#include "utils/acl.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/syscache.h"

#include "catalog/likeness.h"
#include "pg/encoder.h"

/* Up to about 2,000 rows, an exact scan is as quick as the index. */
#define FEWEST_PAGES 400

#define MAX_EF_SEARCH 1000 /* pgvector's limit */

/* That of the function behind the access method, if it has halfvec and this role may use it. */
static Oid
pgvector_schema(void)
{
	Oid method = get_am_oid("hnsw", true);

	if (!method)
		return InvalidOid;

	HeapTuple row = catalog_row(AMOID, method);
	Oid schema = get_func_namespace(((Form_pg_am) GETSTRUCT(row))->amhandler);

	ReleaseSysCache(row);
	if (!SearchSysCacheExists2(TYPENAMENSP, CStringGetDatum("halfvec"), ObjectIdGetDatum(schema)) ||
		!DatumGetBool(DirectFunctionCall2(has_schema_privilege_id, ObjectIdGetDatum(schema),
										  CStringGetTextDatum("USAGE"))))
		return InvalidOid;
	return schema;
}

static bool
has_index(Relation table)
{
	return has_index_on(table, "shape_vec", get_am_oid("hnsw", true));
}

static const char *
halfvec_type(Oid schema)
{
	const Encoder *encoder = builtin_encoder(CATALOG_ENCODER).decoded;

	return psprintf("%s(%d)", qualified_name(schema, "halfvec"), encoder->dim);
}

const char *
index_statement(const Catalog *catalog)
{
	Oid schema = pgvector_schema();
	Relation table = relation_open(catalog->table, AccessShareLock);
	bool is_needed = schema && !has_index(table);

	relation_close(table, NoLock);
	if (!is_needed)
		return NULL;
	return psprintf("CREATE INDEX ON %s USING hnsw ((shape_vec::real[]::%s) %s) "
					"WHERE missing IS NULL",
					catalog->name, halfvec_type(schema),
					qualified_name(schema, "halfvec_cosine_ops"));
}

static const char *
vector_text(const ShapeVec *vec)
{
	float *numbers = palloc(vec->dim * sizeof(float));
	StringInfoData text;

	shapevec_floats(vec, numbers);
	initStringInfo(&text);
	for (int i = 0; i < vec->dim; i++)
	{
		appendStringInfoChar(&text, i == 0 ? '[' : ',');
		appendStringInfoString(&text, float_to_shortest_decimal(numbers[i]));
	}
	appendStringInfoChar(&text, ']');
	return text.data;
}

static void
set_for_now(const char *name, const char *value)
{
	(void) set_config_option(name, value, PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE, true, 0,
							 false);
}

uint64
visit_nearest(const Catalog *catalog, const ShapeVec *query, int wanted, const char *columns,
			  RowVisitor *visit, void *arg)
{
	Oid schema = pgvector_schema();
	Relation table = relation_open(catalog->table, AccessShareLock);
	bool is_useful = schema && wanted <= MAX_EF_SEARCH && has_index(table) &&
					 (!RELKIND_HAS_STORAGE(table->rd_rel->relkind) ||
					  RelationGetNumberOfBlocks(table) >= FEWEST_PAGES);

	relation_close(table, NoLock);
	if (!is_useful)
		return 0;

	const char *type = halfvec_type(schema);
	const char *order = psprintf("ORDER BY shape_vec::real[]::%s OPERATOR(%s.<=>) %s::%s LIMIT %d",
								 type, quote_identifier(get_namespace_name(schema)),
								 quote_literal_cstr(vector_text(query)), type, wanted);
	int level = NewGUCNestLevel();

	/* The surplus stands in for dead rows, which the index still lists. */
	set_for_now("hnsw.ef_search", psprintf("%d", MIN(wanted * 3 / 2, MAX_EF_SEARCH)));
	set_for_now("enable_sort", "off");

	uint64 count = visit_rows(catalog, (RowQuery){columns, .rest = order}, visit, arg);

	AtEOXact_GUC(true, level);
	return count;
}
