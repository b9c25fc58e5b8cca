#include "pg/planner/train_once.h"

#include "executor/executor.h"
#include "executor/nodeSubplan.h"
#include "miscadmin.h"
#include "nodes/extensible.h"
#include "optimizer/cost.h"
#include "optimizer/optimizer.h"
#include "optimizer/pathnode.h"
#include "optimizer/tlist.h"
#include "utils/datum.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"

#define NODE_NAME "Train Once"

/* The subquery's rows for one set of values from outside. */
typedef struct Run
{
	MemoryContext memory; /* holds the run */
	StringInfoData key;   /* those values */
	Tuplestorestate *rows;
} Run;

typedef struct TrainOnce
{
	CustomScanState node;
	bool is_volatile;     /* the same values may give other rows */
	Bitmapset *varying;   /* the parameters that have changed so far, which make up a key */
	MemoryContext memory; /* holds the runs */
	List *runs;
	Run *current; /* NULL until the first row of a scan */
	TupleTableSlot *row;
} TrainOnce;

static PlanState *
subquery(const TrainOnce *state)
{
	return linitial(state->node.custom_ps);
}

/* InvalidOid for a parameter that only signals a change, such as the next step of a recursion. */
static Oid
parameter_type(const TrainOnce *state, int id)
{
	return list_nth_oid(state->node.ss.ps.state->es_plannedstmt->paramExecTypes, id);
}

static void
append_key(StringInfo key, const TrainOnce *state)
{
	ExprContext *context = state->node.ss.ps.ps_ExprContext;

	ExecSetParamPlanMulti(state->varying, context);
	for (int id = -1; (id = bms_next_member(state->varying, id)) >= 0;)
	{
		const ParamExecData *parameter = &context->ecxt_param_exec_vals[id];
		int16 length;
		bool by_value;

		get_typlenbyval(parameter_type(state, id), &length, &by_value);
		enlargeStringInfo(
			key, (int) datumEstimateSpace(parameter->value, parameter->isnull, by_value, length));

		char *end = key->data + key->len;

		datumSerialize(parameter->value, parameter->isnull, by_value, length, &end);
		key->len = (int) (end - key->data);
	}
}

static void
forget_newest(TrainOnce *state)
{
	Run *run = llast(state->runs);

	state->runs = list_delete_last(state->runs);
	tuplestore_end(run->rows);
	MemoryContextDelete(run->memory);
}

static void
forget_all(TrainOnce *state)
{
	while (state->runs != NIL)
		forget_newest(state);
}

static int64
kilobytes_left(const TrainOnce *state)
{
	return maintenance_work_mem - (int64) (MemoryContextMemAllocated(state->memory, true) >> 10);
}

/* Only the newest run can have passed the limit. Keeping the older ones suits keys that cycle. */
static void
make_room(TrainOnce *state)
{
	if (state->runs != NIL &&
		(kilobytes_left(state) < 0 || !tuplestore_in_memory(((Run *) llast(state->runs))->rows)))
		forget_newest(state);
}

static Run *
run_subquery(TrainOnce *state, const StringInfoData *key)
{
	make_room(state);

	MemoryContext memory = AllocSetContextCreate(state->memory, "run", ALLOCSET_SMALL_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(memory);
	Run *run = palloc(sizeof(Run));

	run->memory = memory;
	initStringInfo(&run->key);
	appendBinaryStringInfo(&run->key, key->data, key->len);
	run->rows = tuplestore_begin_heap(false, false, (int) Max(kilobytes_left(state), 64));
	MemoryContextSwitchTo(state->memory);
	state->runs = lappend(state->runs, run);
	MemoryContextSwitchTo(caller);

	ExecReScan(subquery(state));
	for (TupleTableSlot *row; row = ExecProcNode(subquery(state)), !TupIsNull(row);)
		tuplestore_puttupleslot(run->rows, row);
	return run;
}

/* The run for the present values, which is made if need be. */
static Run *
find_run(TrainOnce *state)
{
	StringInfoData key;
	Run *found = NULL;

	initStringInfo(&key);
	append_key(&key, state);
	for (int i = list_length(state->runs) - 1; i >= 0 && !found; i--)
	{
		Run *run = list_nth(state->runs, i);

		if (run->key.len == key.len && memcmp(run->key.data, key.data, key.len) == 0)
			found = run;
	}
	if (!found)
		found = run_subquery(state, &key);
	pfree(key.data);
	return found;
}

static void
begin(CustomScanState *node, EState *estate, int flags)
{
	TrainOnce *state = (TrainOnce *) node;
	const CustomScan *plan = (CustomScan *) node->ss.ps.plan;

	node->custom_ps =
		list_make1(ExecInitNode(linitial(plan->custom_plans), estate, flags & ~EXEC_FLAG_REWIND));
	state->is_volatile = boolVal(linitial(plan->custom_private));
	state->memory = AllocSetContextCreate(CurrentMemoryContext, NODE_NAME, ALLOCSET_SMALL_SIZES);
	state->row =
		ExecInitExtraTupleSlot(estate, ExecGetResultType(subquery(state)), &TTSOpsMinimalTuple);
}

/* Returns false at the end. */
static bool
scan_kept_row(TrainOnce *state)
{
	TupleTableSlot *scanned = ExecClearTuple(state->node.ss.ss_ScanTupleSlot);
	int columns = scanned->tts_tupleDescriptor->natts;

	if (!state->current)
	{
		state->current = find_run(state);
		tuplestore_rescan(state->current->rows);
	}
	if (!tuplestore_gettupleslot(state->current->rows, true, false, state->row))
		return false;

	/* ExecCopySlot() would copy the model for each row of the outer query. */
	slot_getallattrs(state->row);
	memcpy(scanned->tts_values, state->row->tts_values, columns * sizeof(Datum));
	memcpy(scanned->tts_isnull, state->row->tts_isnull, columns * sizeof(bool));
	ExecStoreVirtualTuple(scanned);
	return true;
}

/* Not through ExecScan(), which would expect a table's row while an UPDATE rechecks one. */
static TupleTableSlot *
next(CustomScanState *node)
{
	PlanState *plan = &node->ss.ps;

	while (scan_kept_row((TrainOnce *) node))
	{
		CHECK_FOR_INTERRUPTS();
		ResetExprContext(plan->ps_ExprContext);
		plan->ps_ExprContext->ecxt_scantuple = node->ss.ss_ScanTupleSlot;
		if (ExecQual(plan->qual, plan->ps_ExprContext))
			return plan->ps_ProjInfo ? ExecProject(plan->ps_ProjInfo) : node->ss.ss_ScanTupleSlot;
	}
	return NULL;
}

static void
rescan(CustomScanState *node)
{
	TrainOnce *state = (TrainOnce *) node;
	PlanState *child = subquery(state);

	ExecClearTuple(state->row);
	state->current = NULL;
	if (node->ss.ps.chgParam)
		UpdateChangedParamSet(child, node->ss.ps.chgParam);
	for (int id = -1; (id = bms_next_member(child->chgParam, id)) >= 0;)
		if (state->is_volatile || !OidIsValid(parameter_type(state, id)))
			forget_all(state);
		else if (!bms_is_member(id, state->varying))
		{
			state->varying = bms_add_member(state->varying, id);
			forget_all(state);
		}
}

static void
end(CustomScanState *node)
{
	TrainOnce *state = (TrainOnce *) node;

	ExecClearTuple(state->row);
	forget_all(state);
	ExecEndNode(subquery(state));
}

static Node *
create_state(CustomScan *plan)
{
	static const CustomExecMethods methods = {
		.CustomName = NODE_NAME,
		.BeginCustomScan = begin,
		.ExecCustomScan = next,
		.EndCustomScan = end,
		.ReScanCustomScan = rescan,
	};
	TrainOnce *state = (TrainOnce *) newNode(sizeof(TrainOnce), T_CustomScanState);

	state->node.methods = &methods;
	return (Node *) state;
}

static const CustomScanMethods plan_methods = {NODE_NAME, create_state};

/* The path's private list says whether the subquery is volatile, and holds its HAVING. */
static Plan *
create_node(PlannerInfo *root, RelOptInfo *rel, CustomPath *path, List *targets, List *clauses,
			List *children)
{
	CustomScan *plan = makeNode(CustomScan);

	plan->scan.plan.targetlist = targets;
	plan->scan.plan.qual = lsecond(path->custom_private);
	plan->custom_scan_tlist = copyObject(((Plan *) linitial(children))->targetlist);
	plan->custom_plans = children;
	plan->custom_private = list_make1(linitial(path->custom_private));
	plan->methods = &plan_methods;
	return &plan->scan.plan;
}

/*
 * The grouping alone, with its keys and aggregates. The select list and HAVING move above what is
 * kept, since they may use the outer row, as predict(outer.vec, train_classifier(...)) does, or be
 * volatile.
 */
static Path *
aggregates_alone(PlannerInfo *root, const AggPath *grouping)
{
	AggPath *path = memcpy(makeNode(AggPath), grouping, sizeof(AggPath));
	PathTarget *target = create_empty_pathtarget();
	List *keys = get_sortgrouplist_exprs(root->parse->groupClause, root->processed_tlist);
	List *rest = list_concat(list_difference(grouping->path.pathtarget->exprs, keys), path->qual);

	add_new_columns_to_pathtarget(target, keys);
	add_new_columns_to_pathtarget(
		target, pull_var_clause((Node *) rest, PVC_INCLUDE_AGGREGATES | PVC_INCLUDE_PLACEHOLDERS));
	path->path.pathtarget = set_pathtarget_cost_width(root, target);
	path->qual = NIL;
	return &path->path;
}

/* Grouping sets, and groups that partitions or other servers make, are kept as they come. */
static Path *
train_once_path(PlannerInfo *root, Path *training)
{
	static const CustomPathMethods methods = {NODE_NAME, create_node};
	bool is_plain = IsA(training, AggPath);

	/* Our columns are matched to the subquery's by expression, which would merge two random(). */
	if (!is_plain && contain_volatile_functions((Node *) training->pathtarget->exprs))
		return training;

	CustomPath *path = makeNode(CustomPath);
	Path *kept = is_plain ? aggregates_alone(root, (AggPath *) training) : training;
	Query below = *root->parse;

	below.targetList = make_tlist_from_pathtarget(kept->pathtarget);
	below.havingQual = is_plain ? NULL : below.havingQual;
	path->path = *training;
	path->path.type = T_CustomPath;
	path->path.pathtype = T_CustomScan;
	path->path.startup_cost = training->total_cost;
	path->path.parallel_safe = path->path.parallel_aware = false;
	path->custom_paths = list_make1(kept);
	path->custom_private = list_make2(makeBoolean(contain_volatile_functions((Node *) &below)),
									  is_plain ? ((AggPath *) training)->qual : NIL);
	path->methods = &methods;
	return &path->path;
}

/*
 * A query that is the whole FROM list of each query above it runs once. A subquery in an expression
 * is planned before its parent has any relations.
 */
static bool
may_run_again(const PlannerInfo *root)
{
	for (const PlannerInfo *above = root->parent_root; above; above = above->parent_root)
		if (bms_membership(above->all_baserels) != BMS_SINGLETON)
			return true;
	return false;
}

void
train_once(PlannerInfo *root, RelOptInfo *groups)
{
	ListCell *cell;

	if (!may_run_again(root))
		return;
	foreach(cell, groups->pathlist)
		lfirst(cell) = train_once_path(root, lfirst(cell));
	groups->partial_pathlist = NIL;
	groups->consider_parallel = false;
}

void
train_once_init(void)
{
	RegisterCustomScanMethods(&plan_methods);
}
