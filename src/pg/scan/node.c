/* Running the page scan. */
#include "postgres.h"

#include "access/tableam.h"
#include "executor/executor.h"
#include "executor/instrument.h"
#include "miscadmin.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"

#include "pg/scan/counters.h"
#include "pg/scan/page_scan.h"
#include "pg/versions.h"

/* A Seq Scan that returns pages instead of rows. */
typedef struct page_source
{
	SeqScanState *scan;
	List *reporters; /* the Seq Scan and the Appends above it */
} page_source;

/* How to read the table that pages are coming from. */
typedef struct table_plan
{
	const page_source *pages;
	topk_source source;
	List *conditions;
	bool conditions_complete;
	topk_page_feed **feeds; /* for each counter; NULL if it takes rows */
	bool any_takes_rows;
} table_plan;

typedef struct page_scan
{
	CustomScanState node;
	List *sources;
	int counter_count;
	topk_scan_counter *counters;
	MemoryContext states;
	MemoryContext table_context; /* holds the plan of one table at a time */
	bool done;
} page_scan;

/* Stands in for the Seq Scan's own way to get its next row. */
static TupleTableSlot *
next_page(PlanState *node)
{
	ScanState *scan = (ScanState *) node;

	if (!scan->ss_currentScanDesc)
		scan->ss_currentScanDesc = table_beginscan(
			scan->ss_currentRelation, node->state->es_snapshot, 0, NULL);
	return table_scan_getnextslot(scan->ss_currentScanDesc,
								  ForwardScanDirection, scan->ss_ScanTupleSlot)
			   ? scan->ss_ScanTupleSlot
			   : NULL;
}

/*
 * An Append passes its children's slots up untouched, so a page gets through
 * it. Below any other node we leave the scans alone, and get ordinary rows.
 */
static void
take_over_scans(page_scan *self, PlanState *node, List *above)
{
	List *reporters = lappend(list_copy(above), node);

	if (IsA(node, AppendState))
		for (int i = 0; i < ((AppendState *) node)->as_nplans; i++)
			take_over_scans(self, ((AppendState *) node)->appendplans[i],
							reporters);
	else if (IsA(node, SeqScanState) &&
			 ((ScanState *) node)->ss_currentRelation->rd_tableam ==
				 GetHeapamTableAmRoutine())
	{
		page_source *source = palloc(sizeof(*source));

		*source = (page_source){(SeqScanState *) node, reporters};
		self->sources = lappend(self->sources, source);
		ExecSetExecProcNode(node, next_page);
	}
}

static void
begin(CustomScanState *node, EState *estate, int flags)
{
	page_scan *self = (page_scan *) node;
	CustomScan *plan = (CustomScan *) node->ss.ps.plan;
	PlanState *child =
		ExecInitNode(linitial(plan->custom_plans), estate, flags);
	int count = self->counter_count = list_length(plan->custom_exprs);
	List *calls = list_copy_tail(plan->custom_scan_tlist,
								 list_length(plan->custom_scan_tlist) - count);

	node->custom_ps = list_make1(child);
	self->states = AllocSetContextCreate(CurrentMemoryContext, "topk states",
										 ALLOCSET_DEFAULT_SIZES);
	self->table_context = AllocSetContextCreate(
		CurrentMemoryContext, "topk table plan", ALLOCSET_DEFAULT_SIZES);

	/* The counters' expressions read the child's slots as their scan tuple. */
	node->ss.ps.scanopsfixed = false;
	self->counters = palloc(count * sizeof(*self->counters));
	for (int i = 0; i < count; i++)
		topk_counter_init(
			&self->counters[i],
			castNode(Aggref, list_nth_node(TargetEntry, calls, i)->expr),
			list_nth(plan->custom_exprs, i), &node->ss.ps, self->states);

	/* A heap scan lists a page's visible tuples only for an MVCC snapshot. */
	if (IsMVCCSnapshot(estate->es_snapshot) && !estate->es_epq_active)
		take_over_scans(self, child, NIL);
}

/* Returns NULL if the slot holds an ordinary row. */
static table_plan *
plan_table(page_scan *self, const TupleTableSlot *slot)
{
	const page_source *pages = NULL;
	ListCell *cell;

	foreach (cell, self->sources)
		if (((page_source *) lfirst(cell))->scan->ss.ss_ScanTupleSlot == slot)
			pages = lfirst(cell);
	if (!pages)
		return NULL;
	MemoryContextReset(self->table_context);

	MemoryContext previous = MemoryContextSwitchTo(self->table_context);
	table_plan *table = palloc0(sizeof(*table));

	table->pages = pages;
	table->source =
		(topk_source){.scan = pages->scan, .context = self->table_context};
	topk_page_reader_init(&table->source.reader, slot->tts_tupleDescriptor);
	table->conditions =
		topk_plan_conditions(&table->source, pages->scan->ss.ps.plan->qual,
							 &table->conditions_complete);
	table->feeds = palloc(self->counter_count * sizeof(void *));
	for (int i = 0; i < self->counter_count; i++)
	{
		table->feeds[i] =
			topk_plan_page_feed(&self->counters[i], &table->source);
		table->any_takes_rows |= !table->feeds[i];
	}
	MemoryContextSwitchTo(previous);
	return table;
}

/* Gives a row of the child's output to each counter that has no page feed. */
static void
count_row(page_scan *self, TupleTableSlot *row, const table_plan *table)
{
	ExprContext *context = self->node.ss.ps.ps_ExprContext;
	MemoryContext previous =
		MemoryContextSwitchTo(context->ecxt_per_tuple_memory);

	context->ecxt_scantuple = row;
	for (int i = 0; i < self->counter_count; i++)
		if (!table || !table->feeds[i])
			topk_counter_add_row(&self->counters[i], context);
	MemoryContextSwitchTo(previous);
	ResetExprContext(context);
}

/* Does for each selected row what the Seq Scan would have done. */
static void
go_through_executor(page_scan *self, const table_plan *table,
					topk_selection *selection)
{
	ScanState *scan = &table->source.scan->ss;
	ExprContext *context = scan->ps.ps_ExprContext;
	TupleTableSlot *slot = context->ecxt_scantuple = scan->ss_ScanTupleSlot;
	int kept = 0;

	for (int i = 0; i < selection->count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		ResetExprContext(context);
		topk_store_row((HeapScanDesc) scan->ss_currentScanDesc,
					   selection->rows[i], slot);
		if (!table->conditions_complete && !ExecQual(scan->ps.qual, context))
			continue;
		selection->rows[kept++] = selection->rows[i];
		if (table->any_takes_rows)
			count_row(self,
					  scan->ps.ps_ProjInfo ? ExecProject(scan->ps.ps_ProjInfo)
										   : slot,
					  table);
	}
	selection->count = kept;
}

/* EXPLAIN ANALYZE has counted the page as one row. */
static void
report_rows(const page_source *pages, int read, int passed)
{
	ListCell *cell;

	if (!pages->scan->ss.ps.instrument)
		return;
	pages->scan->ss.ps.instrument->nfiltered1 += read - passed;
	foreach (cell, pages->reporters)
		((PlanState *) lfirst(cell))->instrument->tuplecount += passed - 1;
}

static void
count_page(page_scan *self, table_plan *table)
{
	topk_source *source = &table->source;
	topk_selection selection;

	topk_read_page(&source->reader,
				   (HeapScanDesc) source->scan->ss.ss_currentScanDesc,
				   &selection);

	int read = selection.count;

	topk_apply_conditions(source, table->conditions, &selection);
	if (!table->conditions_complete || table->any_takes_rows)
		go_through_executor(self, table, &selection);
	for (int i = 0; i < self->counter_count; i++)
		if (table->feeds[i])
			topk_counter_add_page(&self->counters[i], table->feeds[i], source,
								  &selection);
	report_rows(table->pages, read, selection.count);
}

static void
count_everything(page_scan *self)
{
	PlanState *child = linitial(self->node.custom_ps);
	const TupleTableSlot *last_slot = NULL;
	table_plan *table = NULL;

	for (;;)
	{
		CHECK_FOR_INTERRUPTS();

		TupleTableSlot *slot = ExecProcNode(child);

		if (TupIsNull(slot))
			return;
		if (slot != last_slot)
			table = plan_table(self, slot);
		last_slot = slot;
		if (table)
			count_page(self, table);
		else
			count_row(self, slot, NULL);
	}
}

/* Returns one row, unless HAVING rejects it. */
static TupleTableSlot *
run(CustomScanState *node)
{
	page_scan *self = (page_scan *) node;
	ExprContext *context = node->ss.ps.ps_ExprContext;
	TupleTableSlot *slot = node->ss.ss_ScanTupleSlot;
	int first = slot->tts_tupleDescriptor->natts - self->counter_count;

	ResetExprContext(context);
	if (self->done)
		return NULL;
	count_everything(self);
	self->done = true;

	MemoryContext previous =
		MemoryContextSwitchTo(context->ecxt_per_tuple_memory);

	ExecStoreAllNullTuple(slot);
	for (int i = 0; i < self->counter_count; i++)
	{
		NullableDatum result = topk_counter_finish(&self->counters[i]);

		slot->tts_values[first + i] = result.value;
		slot->tts_isnull[first + i] = result.isnull;
	}
	MemoryContextSwitchTo(previous);
	MemoryContextReset(self->states);
	context->ecxt_scantuple = slot;
	if (!ExecQual(node->ss.ps.qual, context))
	{
		InstrCountFiltered1(node, 1);
		return NULL;
	}
	return node->ss.ps.ps_ProjInfo ? ExecProject(node->ss.ps.ps_ProjInfo)
								   : slot;
}

static void
rescan(CustomScanState *node)
{
	PlanState *child = linitial(node->custom_ps);

	((page_scan *) node)->done = false;
	if (node->ss.ps.chgParam)
		UpdateChangedParamSet(child, node->ss.ps.chgParam);

	/* A child whose parameters have changed starts again by itself. */
	if (!child->chgParam)
		ExecReScan(child);
}

static void
end(CustomScanState *node)
{
	ExecEndNode(linitial(node->custom_ps));
}

static Node *
create_state(CustomScan *plan)
{
	static const CustomExecMethods methods = {.CustomName = TOPK_PAGE_SCAN_NAME,
											  .BeginCustomScan = begin,
											  .ExecCustomScan = run,
											  .EndCustomScan = end,
											  .ReScanCustomScan = rescan};
	page_scan *self = (page_scan *) newNode(sizeof(*self), T_CustomScanState);

	self->node.methods = &methods;
	return (Node *) self;
}

const CustomScanMethods topk_page_scan_methods = {
	.CustomName = TOPK_PAGE_SCAN_NAME, .CreateCustomScanState = create_state};
