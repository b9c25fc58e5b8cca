#include "pg/planner/planner.h"

#include "access/htup_details.h"
#include "access/transam.h"
#include "catalog/pg_aggregate.h"
#include "catalog/pg_class.h"
#include "catalog/pg_proc.h"
#include "executor/executor.h"
#include "foreign/fdwapi.h"
#include "jit/jit.h"
#include "nodes/nodeFuncs.h"
#include "nodes/supportnodes.h"
#include "optimizer/cost.h"
#include "optimizer/optimizer.h"
#include "optimizer/pathnode.h"
#include "optimizer/paths.h"
#include "optimizer/planner.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/syscache.h"

#include "pg/planner/row_scan.h"
#include "pg/planner/train_once.h"

/* PostgreSQL's defaults. A user who has moved one against us keeps its effect. */
#define DEFAULT_MIN_PARALLEL_PAGES ((8 << 20) / BLCKSZ)
#define DEFAULT_JIT_ABOVE_COST 100000

/* How the transition function of each aggregate that trains is named in this library. */
#define TRAINING_PREFIX "pgshape_train_"

static bool adjust_plans = true;

static set_rel_pathlist_hook_type next_pathlist;
static set_join_pathlist_hook_type next_join_pathlist;
static create_upper_paths_hook_type next_upper_paths;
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

static Oid
transition_function(Oid aggregate)
{
	HeapTuple row = catalog_row(AGGFNOID, aggregate);
	Oid function = ((Form_pg_aggregate) GETSTRUCT(row))->aggtransfn;

	ReleaseSysCache(row);
	return function;
}

static bool
trains(Oid transition)
{
	if (transition < FirstNormalObjectId)
		return false;

	HeapTuple row = catalog_row(PROCOID, transition);
	bool is_null;
	const char *symbol =
		TextDatumGetCString(SysCacheGetAttr(PROCOID, row, Anum_pg_proc_prosrc, &is_null));

	ReleaseSysCache(row);
	return strncmp(symbol, TRAINING_PREFIX, strlen(TRAINING_PREFIX)) == 0;
}

/* Training is not: it needs all rows in one process, and starts workers of its own. */
static bool
is_costly(Oid function, void *node)
{
	if (function < FirstNormalObjectId)
		return false;

	Oid called = IsA(node, Aggref) ? transition_function(function) : function;
	Oid support = get_func_support(called);

	if (!OidIsValid(support) || strcmp(get_func_name(support), "shape_planner_support") != 0 ||
		trains(called))
		return false;
	note_costly(function);
	return true;
}

/*
 * Adds the outermost costly calls to the list. Subqueries that are left are planned on their own.
 */
static bool
find_costly(Node *node, void *calls)
{
	if (!node || IsA(node, Query))
		return false;
	if (!check_functions_in_node(node, is_costly, node))
		return expression_tree_walker(node, find_costly, calls);
	*(List **) calls = lappend(*(List **) calls, node);
	return false;
}

/* The relations whose columns reach a costly call, directly or through lateral ones. */
static Relids
feeding_relations(PlannerInfo *root)
{
	List *calls = NIL;

	query_tree_walker(root->parse, find_costly, &calls, 0);

	Relids direct = pull_varnos(root, (Node *) calls), feeding = bms_copy(direct);

	for (int i = -1; (i = bms_next_member(direct, i)) >= 0;)
		if (root->simple_rel_array[i])
			feeding = bms_add_members(feeding, root->simple_rel_array[i]->lateral_relids);
	return feeding;
}

static bool
is_costly_and_lateral(const RelOptInfo *rel, const RangeTblEntry *entry)
{
	List *calls = NIL;

	if (entry->rtekind == RTE_FUNCTION && !bms_is_empty(rel->lateral_relids))
		find_costly((Node *) entry->functions, &calls);
	return calls != NIL;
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
	if (adjust_plans && rel->reloptkind == RELOPT_BASEREL)
	{
		/* For any kind of relation, since this also notes costly aggregates for skip_jit(). */
		bool feeds = bms_is_member((int) index, feeding_relations(root));

		if (feeds && is_plain_table(rel, entry))
			offer_parallel_scan(root, rel, entry->relid);
		else if (is_costly_and_lateral(rel, entry))
			charge_each_call(rel);
	}
	if (next_pathlist)
		next_pathlist(root, rel, index, entry);
}

/*
 * The planner drops a parallel join that costs more than a serial one, before it counts the calls
 * above the join. So it is asked again, with the serial paths out of sight, and without
 * Materialize, which before version 18 only a serial join can use.
 */
static void
improve_join(PlannerInfo *root, RelOptInfo *join, RelOptInfo *outer, RelOptInfo *inner,
			 JoinType type, JoinPathExtraData *extra)
{
	static const RelOptInfo *asking;

	if (next_join_pathlist)
		next_join_pathlist(root, join, outer, inner, type, extra);
	if (!adjust_plans || join == asking || !join->consider_parallel || join->partial_pathlist ||
		!outer->partial_pathlist || !bms_overlap(outer->relids, feeding_relations(root)))
		return;

	List *serial = join->pathlist;
	bool may_materialize = enable_material;

	enable_material = false;
	join->pathlist = NIL;
	asking = join;
	PG_TRY();
	{
		add_paths_to_joinrel(root, join, outer, inner, type, extra->sjinfo, extra->restrictlist);
	}
	PG_FINALLY();
	{
		asking = NULL;
		enable_material = may_materialize;
	}
	PG_END_TRY();
	join->pathlist = serial;
}

static bool
query_trains(const PlannerInfo *root)
{
	ListCell *cell;

	foreach(cell, root->aggtransinfos)
		if (trains(((const AggTransInfo *) lfirst(cell))->transfn_oid))
			return true;
	return false;
}

static void
improve_grouping(PlannerInfo *root, UpperRelationKind stage, RelOptInfo *input, RelOptInfo *output,
				 void *extra)
{
	if (next_upper_paths)
		next_upper_paths(root, stage, input, output, extra);
	if (stage == UPPERREL_GROUP_AGG && output->reloptkind == RELOPT_UPPER_REL && query_trains(root))
		train_once(root, output);
}

static void
group_locally(RelOptInfo *rel)
{
	if (!rel || !rel->fdwroutine || !rel->fdwroutine->GetForeignUpperPaths)
		return;
	rel->fdwroutine = memcpy(palloc(sizeof(FdwRoutine)), rel->fdwroutine, sizeof(FdwRoutine));
	rel->fdwroutine->GetForeignUpperPaths = NULL;
}

/*
 * PostgreSQL lists every aggregate as IMMUTABLE, so postgres_fdw would send one that reads a model
 * by name to a server where that name means another model. The planner asks for the cost of each
 * transition function just before it offers foreign servers the grouping, and no hook of ours need
 * be in place before then.
 */
static void
keep_names_local(PlannerInfo *root, Oid transition)
{
	ListCell *cell;

	if (func_volatile(transition) == PROVOLATILE_IMMUTABLE)
		return;
	for (int i = 1; i < root->simple_rel_array_size; i++)
		group_locally(root->simple_rel_array[i]);
	foreach(cell, root->join_rel_list)
		group_locally(lfirst(cell));
}

void
planner_meets_call(Node *request)
{
	const SupportRequestCost *cost = (SupportRequestCost *) request;

	if (IsA(request, SupportRequestSimplify))
		note_costly(((const SupportRequestSimplify *) request)->fcall->funcid);
	else if (IsA(request, SupportRequestCost) && cost->root && !cost->node)
		keep_names_local(cost->root, cost->funcid);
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
	if (adjust_plans && query->plannedstmt->jitFlags != PGJIT_NONE &&
		jit_above_cost == DEFAULT_JIT_ABOVE_COST && plan_is_costly(query->plannedstmt))
		query->plannedstmt->jitFlags = PGJIT_NONE;
	(next_executor_start ? next_executor_start : standard_ExecutorStart)(query, flags);
}

void
planner_init(void)
{
	DefineCustomBoolVariable(
		"pgshape.adjust_plans",
		"Offers parallel scans for costly calls, and skips JIT compilation for them.", NULL,
		&adjust_plans, true, PGC_USERSET, GUC_EXPLAIN, NULL, NULL, NULL);
	row_scan_init();
	train_once_init();
	next_join_pathlist = set_join_pathlist_hook;
	set_join_pathlist_hook = improve_join;
	next_upper_paths = create_upper_paths_hook;
	create_upper_paths_hook = improve_grouping;
	next_pathlist = set_rel_pathlist_hook;
	set_rel_pathlist_hook = improve_paths;
	next_executor_start = ExecutorStart_hook;
	ExecutorStart_hook = skip_jit;
}
