/* Which paths can be read by the page, and rewriting their plans. */
#include "postgres.h"

#include "access/sysattr.h"
#include "access/table.h"
#include "access/tableam.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/optimizer.h"
#include "optimizer/plancat.h"
#include "optimizer/restrictinfo.h"
#include "optimizer/tlist.h"
#include "parser/parsetree.h"

#include "pg/planner/sources.h"
#include "pg/scan/operands.h"
#include "pg/scan/source.h"
#include "pg/versions.h"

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

/* A page's rows are evaluated in another order than the executor's. */
static bool
scans_only_heaps(PlannerInfo *root, Path *path)
{
	ListCell *cell;

	if (contain_volatile_functions((Node *) path->pathtarget->exprs))
		return false;
	path = without_projection(path);
	if (!IsA(path, AppendPath))
		return (path->pathtype == T_SeqScan || path->pathtype == T_IndexScan ||
				path->pathtype == T_BitmapHeapScan) &&
			   is_heap(root, path->parent);
	foreach (cell, ((AppendPath *) path)->subpaths)
		if (!scans_only_heaps(root, lfirst(cell)))
			return false;
	return ((AppendPath *) path)->subpaths != NIL;
}

/* The list is in order of cost. */
Path *
topk_serial_source(const topk_query *query)
{
	ListCell *cell;

	foreach (cell, query->input->pathlist)
	{
		Path *path = without_projection(lfirst(cell));

		if (!path->param_info && !IsA(path, GatherPath) &&
			!IsA(path, GatherMergePath))
			return scans_only_heaps(query->root, lfirst(cell)) ? lfirst(cell)
															   : nullptr;
	}
	return nullptr;
}

Path *
topk_partial_source(const topk_query *query)
{
	Path *path = query->input->partial_pathlist
					 ? linitial(query->input->partial_pathlist)
					 : nullptr;

	return path && scans_only_heaps(query->root, path) ? path : nullptr;
}

/* A subquery could hide a volatile function, or a sample. */
bool
topk_is_repeatable(Path *path)
{
	ListCell *cell;

	if (!topk_is_stable((Node *) path->pathtarget->exprs))
		return false;
	path = without_projection(path);
	if (!IsA(path, AppendPath))
		return topk_is_stable((Node *) extract_actual_clauses(
				   path->parent->baserestrictinfo, false)) &&
			   topk_is_stable((Node *) extract_actual_clauses(
				   path->parent->baserestrictinfo, true));
	foreach (cell, ((AppendPath *) path)->subpaths)
		if (!topk_is_repeatable(lfirst(cell)))
			return false;
	return true;
}

/*
 * Half of cpu_tuple_cost is for handing a tuple from node to node, which is
 * what the planner charges for an Append. No node does that for us.
 */
static Cost
cost_of_handing_over(Path *path)
{
	ListCell *cell;

	path = without_projection(path);
	if (path->pathtype == T_SeqScan)
		return cpu_tuple_cost / 2 * path->parent->tuples * path->rows /
			   clamp_row_est(path->parent->rows);
	if (!IsA(path, AppendPath))
		return 0;

	List *parts = ((AppendPath *) path)->subpaths;
	Cost cost = list_length(parts) > 1 ? cpu_tuple_cost / 2 * path->rows : 0;

	/* Workers share the parts that are not parallel themselves. */
	foreach (cell, parts)
		cost += cost_of_handing_over(lfirst(cell)) /
				(((Path *) lfirst(cell))->parallel_workers > 0
					 ? 1
					 : path->parallel_workers + 1);
	return cost;
}

Cost
topk_source_cost(Path *path)
{
	return path->total_cost - cost_of_handing_over(path);
}

typedef struct translation
{
	List *from; /* the targets of an Append */
	List *to;	/* and of one of its children */
} translation;

static Node *
translate(Node *node, void *context)
{
	const translation *targets = context;
	TargetEntry *found =
		node ? tlist_member((Expr *) node, targets->from) : nullptr;

	if (found)
		return copyObjectImpl(
			list_nth_node(TargetEntry, targets->to, found->resno - 1)->expr);
	return expression_tree_mutator(node, TOPK_TREE_CALLBACK(Node *, translate),
								   context);
}

/* We read the scan's tuples and not its output, so that should cost little. */
static List *
cheapest_targets(PlannerInfo *root, Index table)
{
	List *whole_tuple =
		build_physical_tlist(root, root->simple_rel_array[table]);
	Var *place = makeVar(table, SelfItemPointerAttributeNumber, TIDOID, -1,
						 InvalidOid, 0);

	return whole_tuple
			   ? whole_tuple
			   : list_make1(makeTargetEntry((Expr *) place, 1, nullptr, false));
}

static Plan *
replace_scan(PlannerInfo *root, Scan *scan)
{
	CustomScan *source = makeNode(CustomScan);
	Plan *plan = &source->scan.plan;

	source->scan = *scan;
	NodeSetTag(source, T_CustomScan);
	source->custom_relids = bms_make_singleton(scan->scanrelid);
	source->methods = &topk_source_methods;
	if (IsA(scan, SeqScan))
		return plan;

	source->custom_plans = list_make1(scan);
	plan->lefttree = nullptr;
	plan->parallel_aware = false;
	scan->plan.targetlist = cheapest_targets(root, scan->scanrelid);
	scan->plan.qual = NIL;

	/* A BRIN index has every row checked again, and we do that faster. */
	if (IsA(scan, BitmapHeapScan))
	{
		plan->qual =
			list_concat(((BitmapHeapScan *) scan)->bitmapqualorig, plan->qual);
		((BitmapHeapScan *) scan)->bitmapqualorig = NIL;
	}
	return plan;
}

static Plan *
rewrite(PlannerInfo *root, Plan *plan, List *targets)
{
	ListCell *cell;

	if (IsA(plan, Result))
		plan->lefttree = rewrite(root, plan->lefttree, copyObjectImpl(targets));
	else if (IsA(plan, Append))
		foreach (cell, ((Append *) plan)->appendplans)
		{
			translation columns = {plan->targetlist,
								   ((Plan *) lfirst(cell))->targetlist};

			lfirst(cell) =
				rewrite(root, lfirst(cell),
						(List *) translate((Node *) targets, &columns));
		}
	else
		plan = replace_scan(root, (Scan *) plan);
	plan->targetlist = targets;
	return plan;
}

Plan *
topk_plan_sources(PlannerInfo *root, Plan *plan)
{
	return rewrite(root, plan, plan->targetlist);
}
