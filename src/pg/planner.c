/*
 * Better plans for queries that call our costly functions. Other queries are left alone.
 *
 * Those functions name shape_planner_support() as their support function. That marks them, and
 * makes the planner load this library before it looks at the query's tables.
 */
#include "pg/planner.h"

#include "access/htup_details.h"
#include "access/transam.h"
#include "catalog/pg_aggregate.h"
#include "catalog/pg_class.h"
#include "executor/executor.h"
#include "jit/jit.h"
#include "nodes/nodeFuncs.h"
#include "nodes/supportnodes.h"
#include "optimizer/cost.h"
#include "optimizer/pathnode.h"
#include "optimizer/paths.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/syscache.h"

#include "pg/row_scan.h"

/* PostgreSQL's defaults. A user who has moved one against us keeps its effect. */
#define DEFAULT_MIN_PARALLEL_PAGES ((8 << 20) / BLCKSZ)
#define DEFAULT_JIT_ABOVE_COST 100000

static set_rel_pathlist_hook_type next_pathlist;
static ExecutorStart_hook_type next_executor_start;

/* The costly functions seen so far, by the hash under which a finished plan lists them. */
static List *costly_hashes;

static void
note_costly(Oid function)
{
	int hash = (int) GetSysCacheHashValue1(PROCOID, ObjectIdGetDatum(function));
	MemoryContext caller = MemoryContextSwitchTo(TopMemoryContext);

	costly_hashes = list_append_unique_int(costly_hashes, hash);
	MemoryContextSwitchTo(caller);
}

SQL_FUNCTION(planner_support)
{
	const Node *request = (Node *) PG_GETARG_POINTER(0);

	if (IsA(request, SupportRequestSimplify))
		note_costly(((const SupportRequestSimplify *) request)->fcall->funcid);
	PG_RETURN_POINTER(NULL);
}

static Oid
transition_function(Oid aggregate)
{
	HeapTuple row = catalog_row(AGGFNOID, aggregate);
	Oid function = ((Form_pg_aggregate) GETSTRUCT(row))->aggtransfn;

	ReleaseSysCache(row);
	return function;
}

static bool
is_costly(Oid function, void *node)
{
	if (function < FirstNormalObjectId)
		return false;

	Oid support = get_func_support(IsA(node, Aggref) ? transition_function(function) : function);

	if (!OidIsValid(support) || strcmp(get_func_name(support), "shape_planner_support") != 0)
		return false;
	note_costly(function);
	return true;
}

/* Subqueries that are left at this point are planned on their own. */
static bool
calls_costly(Node *node, void *context)
{
	return node && !IsA(node, Query) &&
		   (check_functions_in_node(node, is_costly, node) ||
			expression_tree_walker(node, calls_costly, context));
}

/* The planner counts workers from the size of the heap, where a TOASTed value takes 18 bytes. */
static void
offer_parallel_scan(PlannerInfo *root, RelOptInfo *rel, Oid table)
{
	int workers = max_parallel_workers_per_gather;

	if (rel->rel_parallel_workers != -1)
		workers = Min(workers, rel->rel_parallel_workers);
	else if (min_parallel_table_scan_size > DEFAULT_MIN_PARALLEL_PAGES)
		return;
	if (workers == 0 || !rel->consider_parallel || !bms_is_empty(rel->lateral_relids))
		return;

	Path *path = row_scan_path(create_seqscan_path(root, rel, NULL, workers), table);

	/* It would lose a tie with the scan by pages. */
	if (IsA(path, CustomPath))
		rel->partial_pathlist = NIL;
	add_partial_path(rel, path);
}

/* The planner charges a function scan's start once, but a lateral one starts again for each row. */
static void
charge_each_call(RelOptInfo *rel)
{
	ListCell *cell;

	foreach(cell, rel->pathlist)
		((Path *) lfirst(cell))->startup_cost = 0;
}

static bool
is_plain_table(RelOptInfo *rel, const RangeTblEntry *entry)
{
	return entry->rtekind == RTE_RELATION && !entry->inh && !entry->tablesample &&
		   entry->relkind != RELKIND_FOREIGN_TABLE && !IS_DUMMY_REL(rel);
}

static void
improve_paths(PlannerInfo *root, RelOptInfo *rel, Index index, RangeTblEntry *entry)
{
	/* For any kind of table, since this also notes costly aggregates for skip_jit(). */
	bool costly =
		rel->reloptkind == RELOPT_BASEREL && query_tree_walker(root->parse, calls_costly, NULL, 0);

	if (costly && is_plain_table(rel, entry))
		offer_parallel_scan(root, rel, entry->relid);
	else if (entry->rtekind == RTE_FUNCTION && !bms_is_empty(rel->lateral_relids) &&
			 calls_costly((Node *) entry->functions, NULL))
		charge_each_call(rel);
	if (next_pathlist)
		next_pathlist(root, rel, index, entry);
}

static bool
plan_is_costly(const PlannedStmt *plan)
{
	ListCell *cell;

	foreach(cell, plan->invalItems)
	{
		const PlanInvalItem *item = lfirst(cell);

		if (item->cacheId == PROCOID && list_member_int(costly_hashes, (int) item->hashValue))
			return true;
	}
	return false;
}

/*
 * Our costs pass the threshold for JIT compilation, which cannot speed up a C function. A planner
 * hook would miss the query that loads the library.
 */
static void
skip_jit(QueryDesc *query, int flags)
{
	if (query->plannedstmt->jitFlags != PGJIT_NONE && jit_above_cost == DEFAULT_JIT_ABOVE_COST &&
		plan_is_costly(query->plannedstmt))
		query->plannedstmt->jitFlags = PGJIT_NONE;
	(next_executor_start ? next_executor_start : standard_ExecutorStart)(query, flags);
}

void
planner_init(void)
{
	row_scan_init();
	next_pathlist = set_rel_pathlist_hook;
	set_rel_pathlist_hook = improve_paths;
	next_executor_start = ExecutorStart_hook;
	ExecutorStart_hook = skip_jit;
}
