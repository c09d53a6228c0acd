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
#include "pg/versions.h"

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

/* Puts the cheaper clauses first and keeps ties in order, as createplan.c does.
 */
static List *
in_order_of_cost(PlannerInfo *root, List *clauses)
{
	Cost *costs = palloc(list_length(clauses) * sizeof(Cost));
	List *ordered = NIL;
	ListCell *cell;

	foreach (cell, clauses)
	{
		int at = list_length(ordered);
		QualCost cost;

		cost_qual_eval_node(&cost, lfirst(cell), root);
		for (; at > 0 && costs[at - 1] > cost.per_tuple; at--)
			costs[at] = costs[at - 1];
		costs[at] = cost.per_tuple;
		ordered = list_insert_nth(ordered, at, lfirst(cell));
	}
	return ordered;
}

/* The path's private list holds the aggregates, and then the HAVING clause. */
static Plan *
make_plan(PlannerInfo *root, RelOptInfo *relation, CustomPath *path,
		  List *targets, List *clauses, List *children)
{
	CustomScan *scan = makeNode(CustomScan);
	ListCell *cell;

	scan->scan.plan.targetlist = targets;
	scan->scan.plan.qual =
		in_order_of_cost(root, lsecond(path->custom_private));
	scan->custom_plans = children;
	scan->methods = &topk_page_scan_methods;
	foreach (cell, ((Plan *) linitial(children))->targetlist)
		scan->custom_scan_tlist = append_column(
			scan->custom_scan_tlist, lfirst_node(TargetEntry, cell)->expr);
	foreach (cell, (List *) linitial(path->custom_private))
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
	foreach (cell, ((AppendPath *) path)->subpaths)
		if (!scans_only_heaps(root, lfirst(cell)))
			return false;
	return ((AppendPath *) path)->subpaths != NIL;
}

/* What a plan without workers would read. The list is in order of cost. */
static Path *
cheapest_serial_path(const RelOptInfo *input)
{
	ListCell *cell;

	foreach (cell, input->pathlist)
	{
		Path *path = without_projection(lfirst(cell));

		if (!path->param_info && !IsA(path, GatherPath) &&
			!IsA(path, GatherMergePath))
			return lfirst(cell);
	}
	return NULL;
}

static bool
takes_all_calls(const topk_aggregation *query)
{
	ListCell *cell;

	foreach (cell, query->calls)
	{
		Aggref *call = lfirst(cell);
		topk_role role = topk_role_of(call);

		if (role == TOPK_OTHER_AGGREGATE || role == TOPK_UNION_AGG ||
			call->aggorder || call->aggdistinct)
			return false;
	}
	return true;
}

/*
 * The scan is priced as the aggregate that it replaces, with the work on each
 * row halved. So it wins over that aggregate, and whether to use workers is
 * decided much as it would be for count(*).
 */
static Path *
scan_path(const topk_aggregation *query, Path *input, PathTarget *target,
		  List *calls, Node *having)
{
	CustomPath *scan = makeNode(CustomPath);
	Path *path = &scan->path;
	AggClauseCosts costs = {0};

	get_agg_clause_costs(query->root, AGGSPLIT_SIMPLE, &costs);
	path->pathtype = T_CustomScan;
	path->parent = query->output;
	path->pathtarget = target;
	path->parallel_safe =
		query->output->consider_parallel && input->parallel_safe;
	path->parallel_workers = input->parallel_workers;
	path->rows = 1;
	path->startup_cost = path->total_cost =
		input->total_cost + costs.transCost.startup +
		costs.transCost.per_tuple * input->rows / 2 + target->cost.startup +
		target->cost.per_tuple;
	TOPK_COPY_DISABLED_NODES(path, input);
	scan->custom_paths = list_make1(input);
	scan->custom_private = list_make2(calls, having);
	scan->methods = &path_methods;
	return path;
}

static Path *
parallel_path(const topk_aggregation *query, Path *input)
{
	PathTarget *partials = create_empty_pathtarget();
	ListCell *cell;

	foreach (cell, query->calls)
	{
		Aggref *call = copyObjectImpl(lfirst(cell));

		mark_partial_aggref(call, AGGSPLIT_INITIAL_SERIAL);
		add_column_to_pathtarget(partials, (Expr *) call, 0);
	}
	set_pathtarget_cost_width(query->root, partials);

	Path *scan = scan_path(query, input, partials, partials->exprs, NULL);

	return (Path *) create_agg_path(
		query->root, query->output, topk_gather(query, scan),
		query->output->reltarget, AGG_PLAIN, AGGSPLIT_FINAL_DESERIAL, NIL,
		(List *) query->extra->havingQual, &query->extra->agg_final_costs, 1);
}

void
topk_add_page_scan_paths(const topk_aggregation *query)
{
	Path *serial = cheapest_serial_path(query->input);
	Path *partial = topk_can_run_in_parallel(query)
						? linitial(query->input->partial_pathlist)
						: NULL;

	if (!takes_all_calls(query))
		return;
	if (serial && scans_only_heaps(query->root, serial))
		add_path(query->output,
				 scan_path(query, serial, query->output->reltarget,
						   query->calls, query->extra->havingQual));
	if (partial && scans_only_heaps(query->root, partial))
		add_path(query->output, parallel_path(query, partial));
}
