/* Running a TopkPages node. */
#include "postgres.h"

#include "access/tableam.h"
#include "executor/instrument.h"
#include "optimizer/tlist.h"

#include "pg/scan/columns.h"
#include "pg/scan/conditions.h"
#include "pg/scan/nodes.h"
#include "pg/scan/projection.h"
#include "pg/scan/source.h"

#define SOURCE_NAME "TopkPages"

/* All that lasts for one scan. Partitions have one only while they are read. */
typedef struct reading
{
	topk_condition *where;
	topk_projection *projection;
	topk_column **columns;
	int column_count;

	topk_tuples *page;
	uint16 numbers[TOPK_MOST_ROWS];
	topk_selection unprojected;
	topk_rows output;
} reading;

typedef struct source
{
	CustomScanState node;
	topk_scope scope;
	TupleTableSlot *heap_slot;
	topk_sink *sink;
	List *reporters; /* this node, and those between it and its sink */
	reading *reading;
	bool has_ended;
} source;

static void
begin(CustomScanState *node, EState *estate, int flags)
{
	source *self = (source *) node;
	Relation table = node->ss.ss_currentRelation;
	List *index_scan = ((CustomScan *) node->ss.ps.plan)->custom_plans;

	if (index_scan)
		node->custom_ps =
			list_make1(ExecInitNode(linitial(index_scan), estate, flags));
	self->heap_slot = table_slot_create(table, &estate->es_tupleTable);
	self->scope.node = &node->ss;
	self->scope.tuple_slot = ExecInitExtraTupleSlot(
		estate, RelationGetDescr(table), &TTSOpsHeapTuple);
}

static reading *
start_reading(source *self)
{
	Plan *plan = self->node.ss.ps.plan;
	MemoryContext previous = MemoryContextSwitchTo(
		AllocSetContextCreate(self->node.ss.ps.state->es_query_cxt,
							  "topk table", ALLOCSET_DEFAULT_SIZES));
	reading *table = palloc0(sizeof(*table));

	topk_open_scope(&self->scope);
	table->where = topk_plan_clauses(&self->scope, plan->qual);
	table->projection = topk_plan_projection(
		&self->scope, get_tlist_exprs(plan->targetlist, true));
	table->column_count = Max(bms_prev_member(self->scope.wanted, -1) + 1, 0);
	table->columns = palloc0(table->column_count * sizeof(void *));
	for (int i = -1; (i = bms_next_member(self->scope.wanted, i)) >= 0;)
		table->columns[i] = palloc(sizeof(topk_column));
	self->scope.columns = (const topk_column **) table->columns;
	self->scope.tuples = table->page = palloc0(sizeof(topk_tuples));
	MemoryContextSwitchTo(previous);
	return table;
}

static void
stop_reading(source *self)
{
	if (self->reading)
		MemoryContextDelete(GetMemoryChunkContext(self->reading));
	self->reading = nullptr;
}

static bool
fetch_tuples(source *self, topk_tuples *page)
{
	ScanState *scan = &self->node.ss;

	if (self->node.custom_ps)
		return topk_gather_page(page, linitial(self->node.custom_ps));
	if (!scan->ss_currentScanDesc)
		scan->ss_currentScanDesc = table_beginscan(
			scan->ss_currentRelation, scan->ps.state->es_snapshot, 0, nullptr);
	return topk_fetch_page(page, scan->ss_currentScanDesc, self->heap_slot);
}

/* Goes on to the next page that has a row for the WHERE. */
static bool
next_page(source *self, reading *table)
{
	while (table->unprojected.count == 0)
	{
		CHECK_FOR_INTERRUPTS();
		if (!fetch_tuples(self, table->page))
			return false;
		topk_read_columns(table->page,
						  RelationGetDescr(self->node.ss.ss_currentRelation),
						  table->columns, table->column_count);
		table->unprojected =
			topk_select_all(table->numbers, table->page->count);
		topk_apply_condition(table->where, &table->unprojected);
		table->output.ahead = table->page->ahead;
		if (table->unprojected.count == 0)
			topk_prefetch_some(&table->output.ahead, BLCKSZ);
		InstrCountFiltered1(self,
							table->page->count - table->unprojected.count);
	}
	return true;
}

/*
 * EXPLAIN ANALYZE counts the rows that a sink takes as if they were returned.
 */
static void
offer_to_sink(source *self, topk_rows *rows)
{
	int offered = rows->selection.count;
	ListCell *cell;

	self->sink->take(self->sink, rows);
	foreach (cell, self->node.ss.ps.instrument ? self->reporters : NIL)
		((PlanState *) lfirst(cell))->instrument->tuplecount +=
			offered - rows->selection.count;
}

static TupleTableSlot *
next_row(TupleTableSlot *slot, topk_rows *rows)
{
	int row = *rows->selection.rows++;

	rows->selection.count--;
	ExecClearTuple(slot);
	for (int i = 0; i < slot->tts_tupleDescriptor->natts; i++)
	{
		slot->tts_values[i] = rows->columns[i]->values[row];
		slot->tts_isnull[i] = topk_is_null(rows->columns[i], row);
	}
	return ExecStoreVirtualTuple(slot);
}

static TupleTableSlot *
run(CustomScanState *node)
{
	source *self = (source *) node;

	if (self->has_ended)
		return nullptr;
	if (!self->reading)
		self->reading = start_reading(self);

	reading *table = self->reading;

	while (table->output.selection.count == 0)
	{
		self->has_ended = (self->sink && self->sink->has_had_enough) ||
						  !next_page(self, table);
		if (self->has_ended)
		{
			stop_reading(self);
			return nullptr;
		}
		topk_project(table->projection, &table->unprojected, &table->output);
		if (self->sink)
			offer_to_sink(self, &table->output);
	}
	return next_row(node->ss.ps.ps_ResultTupleSlot, &table->output);
}

static void
rescan(CustomScanState *node)
{
	source *self = (source *) node;

	stop_reading(self);
	self->has_ended = false;
	if (node->ss.ss_currentScanDesc)
		table_rescan(node->ss.ss_currentScanDesc, nullptr);
	topk_rescan_children(node);
}

static void
end(CustomScanState *node)
{
	ExecClearTuple(((source *) node)->heap_slot);
	if (node->ss.ss_currentScanDesc)
		table_endscan(node->ss.ss_currentScanDesc);
	topk_end_children(node);
}

static Size
estimate_shared(CustomScanState *node, ParallelContext *workers)
{
	return table_parallelscan_estimate(node->ss.ss_currentRelation,
									   node->ss.ps.state->es_snapshot);
}

static void
join_shared(CustomScanState *node, shm_toc *contents, void *shared)
{
	node->ss.ss_currentScanDesc =
		table_beginscan_parallel(node->ss.ss_currentRelation, shared);
}

static void
begin_shared(CustomScanState *node, ParallelContext *workers, void *shared)
{
	table_parallelscan_initialize(node->ss.ss_currentRelation, shared,
								  node->ss.ps.state->es_snapshot);
	join_shared(node, nullptr, shared);
}

static void
reset_shared(CustomScanState *node, ParallelContext *workers, void *shared)
{
	table_parallelscan_reinitialize(node->ss.ss_currentRelation, shared);
}

static const CustomExecMethods methods = {
	.CustomName = SOURCE_NAME,
	.BeginCustomScan = begin,
	.ExecCustomScan = run,
	.EndCustomScan = end,
	.ReScanCustomScan = rescan,
	.EstimateDSMCustomScan = estimate_shared,
	.InitializeDSMCustomScan = begin_shared,
	.ReInitializeDSMCustomScan = reset_shared,
	.InitializeWorkerCustomScan = join_shared,
};

static Node *
create_state(CustomScan *plan)
{
	source *self = (source *) newNode(sizeof(*self), T_CustomScanState);

	self->node.methods = &methods;
	return (Node *) self;
}

const CustomScanMethods topk_source_methods = {
	.CustomName = SOURCE_NAME, .CreateCustomScanState = create_state};

static void
attach(topk_sink *sink, PlanState *node, List *above)
{
	List *reporters = lappend(list_copy(above), node);

	if (IsA(node, AppendState))
		for (int i = 0; i < ((AppendState *) node)->as_nplans; i++)
			attach(sink, ((AppendState *) node)->appendplans[i], reporters);
	else if (IsA(node, ResultState))
		attach(sink, outerPlanState(node), reporters);
	else if (IsA(node, CustomScanState) &&
			 ((CustomScanState *) node)->methods == &methods)
	{
		((source *) node)->sink = sink;
		((source *) node)->reporters = reporters;
	}
	else
		elog(ERROR, "unexpected node under topk scan: %d", (int) nodeTag(node));
}

/* The JIT would compile each scan's own expressions, which never run. */
PlanState *
topk_begin_sources(Plan *child, EState *estate, int flags, topk_sink *sink)
{
	int jit_flags = estate->es_jit_flags;

	estate->es_jit_flags = 0;

	PlanState *state = ExecInitNode(child, estate, flags);

	estate->es_jit_flags = jit_flags;
	attach(sink, state, NIL);
	return state;
}
