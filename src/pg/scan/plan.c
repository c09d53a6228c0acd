/* Where the page scan applies, and its path and plan. */
#include "postgres.h"

#include "access/table.h"
#include "access/tableam.h"
#include "nodes/makefuncs.h"
#include "optimizer/cost.h"
#include "optimizer/optimizer.h"
#include "optimizer/pathnode.h"
#include "optimizer/planner.h"
#include "optimizer/prep.h"
#include "optimizer/tlist.h"
#include "parser/parsetree.h"

#include "pg/scan/page_scan.h"
#include "pg/scan/versions.h"

static List *
append_column(List *columns, Expr *expression)
{
	return lappend(columns,
				   makeTargetEntry(copyObjectImpl(expression),
								   list_length(columns) + 1, NULL, false));
}

static List *
expressions_of(const Aggref *call)
{
	Node *filter =
		call->aggfilter ? (Node *) call->aggfilter : makeBoolConst(true, false);

	return copyObjectImpl(lcons(filter, get_tlist_exprs(call->args, false)));
}

static Plan *
make_plan(PlannerInfo *root, RelOptInfo *relation, CustomPath *path,
		  List *targets, List *clauses, List *children)
{
	CustomScan *scan = makeNode(CustomScan);
	ListCell *cell;

	scan->scan.plan.targetlist = targets;
	scan->custom_plans = children;
	scan->methods = &topk_page_scan_methods;
	foreach(cell, ((Plan *) linitial(children))->targetlist)
		scan->custom_scan_tlist = append_column(
		scan->custom_scan_tlist, lfirst_node(TargetEntry, cell)->expr);
	foreach(cell, path->path.pathtarget->exprs)
	{
		scan->custom_scan_tlist =
			append_column(scan->custom_scan_tlist, lfirst(cell));
		scan->custom_exprs =
			lappend(scan->custom_exprs, expressions_of(lfirst(cell)));
	}
	return &scan->scan.plan;
}

static const CustomPathMethods path_methods = {
	.CustomName = TOPK_PAGE_SCAN_NAME, .PlanCustomPath = make_plan};

static Path *
without_projection(Path *path)
{
	return IsA(path, ProjectionPath) ? ((ProjectionPath *) path)->subpath
									 : path;
}

static bool
is_heap(PlannerInfo *root, const RelOptInfo *relation)
{
	Relation table =
		table_open(planner_rt_fetch(relation->relid, root)->relid, NoLock);
	bool heap = table->rd_tableam == GetHeapamTableAmRoutine();

	table_close(table, NoLock);
	return heap;
}

/* Foreign, columnar and compressed relations all fail this test. */
static bool
scans_only_heaps(PlannerInfo *root, Path *path)
{
	ListCell *cell;

	path = without_projection(path);
	if (!IsA(path, AppendPath))
		return path->pathtype == T_SeqScan && is_heap(root, path->parent);
	foreach(
		cell,
		((AppendPath *) path)
			->subpaths) if (!scans_only_heaps(root, lfirst(cell))) return false;
	return ((AppendPath *) path)->subpaths != NIL;
}

/* What a plan without workers would read. The list is in order of cost. */
static Path *
cheapest_serial_path(const RelOptInfo *input)
{
	ListCell *cell;

	foreach(cell, input->pathlist)
	{
		Path *path = without_projection(lfirst(cell));

		if (!path->param_info && !IsA(path, GatherPath) &&
			!IsA(path, GatherMergePath))
			return lfirst(cell);
	}
	return NULL;
}

/* The partial aggregates that the scan returns, or NULL if it cannot. */
static PathTarget *
partial_target(const topk_aggregation *query)
{
	PathTarget *target = create_empty_pathtarget();
	ListCell *cell;

	/* This rules out DISTINCT and ORDER BY in a call. */
	if (!(query->extra->flags & GROUPING_CAN_PARTIAL_AGG))
		return NULL;
	foreach(cell, query->calls)
	{
		Aggref *call = copyObjectImpl(lfirst(cell));
		topk_role role = topk_role_of(call);

		if (role == TOPK_OTHER_AGGREGATE || role == TOPK_UNION_AGG)
			return NULL;
		mark_partial_aggref(call, AGGSPLIT_INITIAL_SERIAL);
		add_column_to_pathtarget(target, (Expr *) call, 0);
	}
	return set_pathtarget_cost_width(query->root, target);
}

/*
 * The scan is priced as the aggregate that it replaces, with the work on each
 * row halved. So it wins over that aggregate, and whether to use workers is
 * decided much as it would be for count(*).
 */
static Path *
scan_path(const topk_aggregation *query, PathTarget *target, Path *input,
		  const AggClauseCosts *costs)
{
	CustomPath *scan = makeNode(CustomPath);
	Path *path = &scan->path;

	path->pathtype = T_CustomScan;
	path->parent = query->output;
	path->pathtarget = target;
	path->parallel_safe =
		query->output->consider_parallel && input->parallel_safe;
	path->parallel_workers = input->parallel_workers;
	path->rows = 1;
	path->startup_cost = path->total_cost =
		input->total_cost + costs->transCost.startup +
		costs->transCost.per_tuple * input->rows / 2;
	TOPK_COPY_DISABLED_NODES(path, input);
	scan->custom_paths = list_make1(input);
	scan->methods = &path_methods;
	return path;
}

static void
add_finalizing_path(const topk_aggregation *query, Path *partial,
					const AggClauseCosts *costs)
{
	AggClauseCosts final_costs = {.finalCost = costs->finalCost};

	add_path(query->output,
			 (Path *) create_agg_path(
				 query->root, query->output, partial, query->output->reltarget,
				 AGG_PLAIN, AGGSPLIT_FINAL_DESERIAL, NIL,
				 (List *) query->extra->havingQual, &final_costs, 1));
}

void
topk_add_page_scan_paths(const topk_aggregation *query)
{
	PathTarget *target = partial_target(query);
	Path *serial = cheapest_serial_path(query->input);
	Path *parallel = topk_can_run_in_parallel(query)
						 ? linitial(query->input->partial_pathlist)
						 : NULL;
	AggClauseCosts costs = {0};

	if (!target)
		return;
	get_agg_clause_costs(query->root, AGGSPLIT_SIMPLE, &costs);
	if (serial && scans_only_heaps(query->root, serial))
		add_finalizing_path(query, scan_path(query, target, serial, &costs),
							&costs);
	if (parallel && scans_only_heaps(query->root, parallel))
		add_finalizing_path(
			query,
			topk_gather(query, scan_path(query, target, parallel, &costs)),
			&costs);
}
