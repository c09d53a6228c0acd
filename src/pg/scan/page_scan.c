/* Running a TopkPageScan node, and explaining it. */
#include "postgres.h"

#include "access/sysattr.h"
#include "catalog/objectaccess.h"
#include "catalog/pg_proc.h"
#include "commands/explain.h"
#include "nodes/makefuncs.h"
#include "optimizer/optimizer.h"
#include "optimizer/tlist.h"
#include "storage/spin.h"
#include "utils/acl.h"
#include "utils/lsyscache.h"
#include "utils/ruleutils.h"

#include "pg/scan/nodes.h"
#include "pg/scan/page_scan.h"
#include "pg/scan/source.h"
#include "pg/versions.h"

#define PAGE_SCAN_NAME "TopkPageScan"

typedef struct shared_usage
{
	slock_t lock;
	topk_usage usage;
} shared_usage;

typedef struct page_scan
{
	CustomScanState node;
	topk_sink sink;
	topk_task task;
	topk_scope scope;
	Bitmapset *shown;
	topk_aggregation *aggregation; /* nullptr unless it is under way */
	bool has_ended;
	topk_usage usage;
	shared_usage *shared; /* nullptr unless there can be workers */
} page_scan;

void
topk_assign_task(CustomScan *node, Plan *child, const topk_task *task)
{
	node->custom_scan_tlist = topk_targets_of(list_concat(
		get_tlist_exprs(child->targetlist, true), task->aggregates));
	node->methods = &topk_page_scan_methods;
	node->custom_plans = list_make1(child);
	node->custom_exprs = task->expressions;
	node->custom_private = list_make4(makeInteger(task->is_grouped), task->keys,
									  task->equalities, task->roles);
}

static topk_task
task_of(const CustomScan *plan)
{
	List *private = plan->custom_private;
	List *columns = get_tlist_exprs(plan->custom_scan_tlist, true);

	return (topk_task){
		intVal(linitial(private)),
		lsecond(private),
		lthird(private),
		list_copy_tail(columns,
					   list_length(columns) - list_length(plan->custom_exprs)),
		lfourth(private),
		plan->custom_exprs};
}

/*
 * As the Aggregate node would. Setting up an expression checks its functions.
 */
static void
check_permissions(page_scan *self, EState *estate)
{
	int jit_flags = estate->es_jit_flags;
	ListCell *aggregate;
	ListCell *expressions;

	estate->es_jit_flags = 0;
	forboth (aggregate, self->task.aggregates, expressions,
			 self->task.expressions)
	{
		Oid function = lfirst_node(Aggref, aggregate)->aggfnoid;
		AclResult result = TOPK_CHECK_EXECUTE(function, GetUserId());

		if (result != ACLCHECK_OK)
			aclcheck_error(result, OBJECT_AGGREGATE, get_func_name(function));
		InvokeFunctionExecuteHook(function);
		ExecInitExprList(lfirst(expressions), &self->node.ss.ps);
	}
	estate->es_jit_flags = jit_flags;
}

/* The input's columns that the output or HAVING reads. */
static Bitmapset *
shown_columns(const Plan *plan, const Plan *child)
{
	Bitmapset *read = nullptr;
	Bitmapset *shown = nullptr;

	pull_varattnos((Node *) list_make2(plan->targetlist, plan->qual), INDEX_VAR,
				   &read);
	for (int i = 0; i < list_length(child->targetlist); i++)
		if (bms_is_member(i + 1 - FirstLowInvalidHeapAttributeNumber, read))
			shown = bms_add_member(shown, i);
	return shown;
}

static void
take_rows(topk_sink *sink, topk_rows *rows)
{
	page_scan *self = (page_scan *) ((char *) sink - offsetof(page_scan, sink));

	topk_aggregate_rows(self->aggregation, rows);
}

static void
begin(CustomScanState *node, EState *estate, int flags)
{
	page_scan *self = (page_scan *) node;
	CustomScan *plan = (CustomScan *) node->ss.ps.plan;

	self->sink.take = take_rows;
	self->task = task_of(plan);
	self->scope.node = &node->ss;
	self->shown = shown_columns(&plan->scan.plan, linitial(plan->custom_plans));
	check_permissions(self, estate);
	node->custom_ps = list_make1(topk_begin_sources(
		linitial(plan->custom_plans), estate, flags, &self->sink));
}

static void
add_usage(topk_usage *total, topk_usage more)
{
	total->groups += more.groups;
	total->passes = Max(total->passes, more.passes);
	total->memory_bytes = Max(total->memory_bytes, more.memory_bytes);
	total->file_bytes = Max(total->file_bytes, more.file_bytes);
}

static void
stop(page_scan *self)
{
	if (!self->aggregation)
		return;

	topk_usage usage = topk_end_aggregation(self->aggregation);

	self->aggregation = nullptr;
	if (!self->shared)
	{
		add_usage(&self->usage, usage);
		return;
	}
	SpinLockAcquire(&self->shared->lock);
	add_usage(&self->shared->usage, usage);
	SpinLockRelease(&self->shared->lock);
}

static TupleTableSlot *
run(CustomScanState *node)
{
	page_scan *self = (page_scan *) node;
	PlanState *state = &node->ss.ps;

	if (!self->has_ended && !self->aggregation)
	{
		self->aggregation =
			topk_begin_aggregation(&self->task, &self->scope, self->shown);
		ExecProcNode(linitial(node->custom_ps));
	}
	while (!self->has_ended)
	{
		CHECK_FOR_INTERRUPTS();
		ResetExprContext(state->ps_ExprContext);
		self->has_ended = !topk_next_group(self->aggregation);
		if (self->has_ended)
			break;
		state->ps_ExprContext->ecxt_scantuple = node->ss.ss_ScanTupleSlot;
		if (ExecQual(state->qual, state->ps_ExprContext))
			return topk_pass_on(node, node->ss.ss_ScanTupleSlot);
		InstrCountFiltered1(node, 1);
	}
	stop(self);
	return nullptr;
}

static void
rescan(CustomScanState *node)
{
	stop((page_scan *) node);
	((page_scan *) node)->has_ended = false;
	topk_rescan_children(node);
}

static void
end(CustomScanState *node)
{
	stop((page_scan *) node);
	topk_end_children(node);
}

static Size
estimate_shared(CustomScanState *node, ParallelContext *workers)
{
	return sizeof(shared_usage);
}

static void
join_shared(CustomScanState *node, shm_toc *contents, void *shared)
{
	((page_scan *) node)->shared = shared;
}

static void
begin_shared(CustomScanState *node, ParallelContext *workers, void *shared)
{
	*(shared_usage *) shared = (shared_usage){};
	SpinLockInit(&((shared_usage *) shared)->lock);
	join_shared(node, nullptr, shared);
}

/* The shared memory is about to go. */
static void
leave_shared(CustomScanState *node)
{
	page_scan *self = (page_scan *) node;

	if (!self->shared)
		return;
	SpinLockAcquire(&self->shared->lock);
	add_usage(&self->usage, self->shared->usage);
	SpinLockRelease(&self->shared->lock);
	self->shared = nullptr;
}

static void
explain_keys(page_scan *self, List *ancestors, ExplainState *explain)
{
	CustomScan *plan = (CustomScan *) self->node.ss.ps.plan;
	List *context = set_deparse_context_plan(explain->deparse_cxt,
											 &plan->scan.plan, ancestors);
	List *keys = NIL;
	ListCell *cell;

	foreach (cell, self->task.keys)
	{
		TargetEntry *key = list_nth(plan->custom_scan_tlist, lfirst_int(cell));

		keys = lappend(
			keys, deparse_expression((Node *) key->expr, context,
									 explain->verbose ||
										 TOPK_EXPLAINED_TABLES(explain) > 1,
									 true));
	}
	if (keys)
		ExplainPropertyList("Group Key", keys, explain);
}

static void
explain(CustomScanState *node, List *ancestors, ExplainState *output)
{
	page_scan *self = (page_scan *) node;

	explain_keys(self, ancestors, output);
	if (!output->analyze)
		return;
	stop(self);
	ExplainPropertyUInteger("Groups", nullptr, self->usage.groups, output);
	ExplainPropertyUInteger("Passes", nullptr, self->usage.passes, output);
	ExplainPropertyUInteger("Peak Memory Usage", "kB",
							(self->usage.memory_bytes + 1023) / 1024, output);
	ExplainPropertyUInteger("Disk Usage", "kB",
							(self->usage.file_bytes + 1023) / 1024, output);
}

static Node *
create_state(CustomScan *plan)
{
	static const CustomExecMethods methods = {
		.CustomName = PAGE_SCAN_NAME,
		.BeginCustomScan = begin,
		.ExecCustomScan = run,
		.EndCustomScan = end,
		.ReScanCustomScan = rescan,
		.EstimateDSMCustomScan = estimate_shared,
		.InitializeDSMCustomScan = begin_shared,
		.InitializeWorkerCustomScan = join_shared,
		.ShutdownCustomScan = leave_shared,
		.ExplainCustomScan = explain,
	};
	page_scan *self = (page_scan *) newNode(sizeof(*self), T_CustomScanState);

	self->node.methods = &methods;
	return (Node *) self;
}

const CustomScanMethods topk_page_scan_methods = {
	.CustomName = PAGE_SCAN_NAME, .CreateCustomScanState = create_state};
