/* Working out the task of a page scan. */
#include "postgres.h"

#include "nodes/makefuncs.h"
#include "optimizer/cost.h"
#include "optimizer/optimizer.h"
#include "optimizer/tlist.h"

#include "pg/planner/page_scan_plan.h"
#include "pg/planner/sources.h"
#include "pg/scan/page_scan.h"

/* Cheaper clauses go first and ties keep their order, as in createplan.c. */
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
	Plan *child = topk_plan_sources(root, linitial(children));
	topk_task task = {root->parse->groupClause != NIL,
					  .aggregates = linitial(path->custom_private)};
	ListCell *cell;

	foreach (cell, (List *) lthird(path->custom_private))
	{
		SortGroupClause *key = lfirst(cell);

		task.keys = lappend_int(
			task.keys,
			get_sortgroupclause_tle(key, child->targetlist)->resno - 1);
		task.equalities = lappend_oid(task.equalities, key->eqop);
	}
	foreach (cell, task.aggregates)
	{
		task.roles = lappend_int(task.roles, topk_role_of(lfirst(cell)));
		task.expressions =
			lappend(task.expressions, expressions_of(lfirst(cell)));
	}
	topk_assign_task(scan, child, &task);
	scan->scan.plan.targetlist = targets;
	scan->scan.plan.qual =
		in_order_of_cost(root, lsecond(path->custom_private));
	return &scan->scan.plan;
}

const CustomPathMethods topk_page_scan_path_methods = {
	.CustomName = "TopkPageScan", .PlanCustomPath = make_plan};
