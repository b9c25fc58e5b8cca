#include "pg/planner/row_scan.h"

#include "access/sysattr.h"
#include "access/table.h"
#include "access/tableam.h"
#include "executor/executor.h"
#include "nodes/extensible.h"
#include "optimizer/optimizer.h"
#include "optimizer/restrictinfo.h"

#define SCAN_NAME "Seq Scan by Row"

/* With this many pages for each process, dealing out pages is even enough. */
#define ENOUGH_PAGES 12

typedef struct RowScan
{
	CustomScanState node;
	TableScanDesc scan;
	TupleTableSlot *row;
	uint64 rows_read;
	bool finished;                /* a heap scan that is asked again starts over */
	pg_atomic_uint64 *rows_taken; /* NULL if the plan runs in one process after all */
} RowScan;

static void
begin(CustomScanState *node, EState *estate, int flags)
{
	((RowScan *) node)->row =
		table_slot_create(node->ss.ss_currentRelation, &estate->es_tupleTable);
}

static TupleTableSlot *
take_row(ScanState *node)
{
	RowScan *state = (RowScan *) node;
	uint64 taken =
		state->rows_taken ? pg_atomic_fetch_add_u64(state->rows_taken, 1) : state->rows_read;

	/* A synchronised scan would start in the middle. */
	if (!state->scan)
		state->scan = table_beginscan_strat(node->ss_currentRelation, node->ps.state->es_snapshot,
											0, NULL, true, false);
	for (; state->rows_read <= taken && !state->finished; state->rows_read++)
		state->finished = !table_scan_getnextslot(state->scan, ForwardScanDirection, state->row);
	if (state->finished)
		return ExecClearTuple(node->ss_ScanTupleSlot);
	return ExecCopySlot(node->ss_ScanTupleSlot, state->row);
}

static bool
recheck(ScanState *node, TupleTableSlot *row)
{
	return true;
}

static TupleTableSlot *
next(CustomScanState *node)
{
	return ExecScan(&node->ss, take_row, recheck);
}

static void
end(CustomScanState *node)
{
	RowScan *state = (RowScan *) node;

	ExecClearTuple(state->row);
	if (state->scan)
		table_endscan(state->scan);
	state->scan = NULL;
	state->rows_read = 0;
	state->finished = false;
}

static void
rescan(CustomScanState *node)
{
	end(node);
	ExecScanReScan(&node->ss);
}

static Size
shared_size(CustomScanState *node, ParallelContext *parallel)
{
	return sizeof(pg_atomic_uint64);
}

static void
attach(CustomScanState *node, shm_toc *contents, void *shared)
{
	((RowScan *) node)->rows_taken = shared;
}

static void
share(CustomScanState *node, ParallelContext *parallel, void *shared)
{
	pg_atomic_init_u64(shared, 0);
	attach(node, NULL, shared);
}

static Node *
create_state(CustomScan *plan)
{
	static const CustomExecMethods methods = {
		.CustomName = SCAN_NAME,
		.BeginCustomScan = begin,
		.ExecCustomScan = next,
		.EndCustomScan = end,
		.ReScanCustomScan = rescan,
		.EstimateDSMCustomScan = shared_size,
		.InitializeDSMCustomScan = share,
		.ReInitializeDSMCustomScan = share,
		.InitializeWorkerCustomScan = attach,
	};
	RowScan *state = (RowScan *) newNode(sizeof(RowScan), T_CustomScanState);

	state->node.methods = &methods;
	return (Node *) state;
}

static const CustomScanMethods plan_methods = {SCAN_NAME, create_state};

static Plan *
create_scan_plan(PlannerInfo *root, RelOptInfo *rel, CustomPath *path, List *targets, List *clauses,
				 List *children)
{
	CustomScan *plan = makeNode(CustomScan);

	plan->scan.plan.targetlist = targets;
	plan->scan.plan.qual = extract_actual_clauses(clauses, false);
	plan->scan.scanrelid = rel->relid;
	plan->flags = path->flags;
	plan->methods = &plan_methods;
	return &plan->scan.plan;
}

/* The copy of a row that this scan returns has none. */
static bool
needs_system_columns(const RelOptInfo *rel)
{
	Bitmapset *columns = NULL;

	pull_varattnos((Node *) rel->reltarget->exprs, rel->relid, &columns);
	pull_varattnos((Node *) extract_actual_clauses(rel->baserestrictinfo, false), rel->relid,
				   &columns);
	return columns && bms_next_member(columns, -1) + FirstLowInvalidHeapAttributeNumber < 0;
}

/* Another access method might not keep its rows in one order. */
static bool
is_heap(Oid table)
{
	Relation relation = table_open(table, NoLock);
	bool heap = relation->rd_tableam == GetHeapamTableAmRoutine();

	table_close(relation, NoLock);
	return heap;
}

Path *
row_scan_path(Path *by_pages, Oid table)
{
	static const CustomPathMethods methods = {SCAN_NAME, create_scan_plan};
	const RelOptInfo *rel = by_pages->parent;

	if (rel->pages / ENOUGH_PAGES > (BlockNumber) by_pages->parallel_workers ||
		needs_system_columns(rel) || !is_heap(table))
		return by_pages;

	CustomPath *path = makeNode(CustomPath);

	path->path = *by_pages;
	path->path.type = T_CustomPath;
	path->path.pathtype = T_CustomScan;
	path->flags = CUSTOMPATH_SUPPORT_PROJECTION;
	path->methods = &methods;
	return &path->path;
}

void
row_scan_init(void)
{
	RegisterCustomScanMethods(&plan_methods);
}
