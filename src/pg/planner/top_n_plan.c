/* The three nodes differ in their scan tuples, and in little else. */
#include "postgres.h"

#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/tlist.h"

#include "pg/planner/sources.h"
#include "pg/planner/top_n_plan.h"
#include "pg/scan/counted_keys.h"
#include "pg/scan/nodes.h"
#include "pg/versions.h"

/* Paths are never copied, so one can have fields of its own. */
typedef struct top_n_path
{
	CustomPath custom;
	const CustomScanMethods *node;
	topk_question question;
} top_n_path;

static Expr *
null_like(const void *expression)
{
	return (Expr *) makeNullConst(exprType(expression), -1,
								  exprCollation(expression));
}

/* TopkTopN has no rows to read. Of the key it needs only the types. */
static topk_question
without_columns(topk_question question)
{
	ListCell *cell;

	question.key = copyObjectImpl(question.key);
	if (!topk_key_has_fields(question.key))
		question.key = null_like(question.key);
	else
		foreach (cell, ((RowExpr *) question.key)->args)
			lfirst(cell) = null_like(lfirst(cell));
	question.value = nullptr;
	return question;
}

static Plan *
make_plan(PlannerInfo *root, RelOptInfo *relation, CustomPath *path,
		  List *targets, List *clauses, List *children)
{
	const top_n_path *ours = (top_n_path *) path;
	CustomScan *scan = makeNode(CustomScan);
	topk_question question = ours->question;
	List *columns = path->path.pathtarget->exprs;

	if (ours->node == &topk_top_n_methods)
		question = without_columns(question);
	else
	{
		children = list_make1(topk_plan_sources(root, linitial(children)));
		columns = list_concat(
			get_tlist_exprs(((Plan *) linitial(children))->targetlist, true),
			ours->node == &topk_survey_methods ? columns : NIL);
	}
	scan->scan.plan.targetlist = targets;
	scan->custom_scan_tlist = topk_targets_of(columns);
	scan->custom_plans = children;
	scan->methods = ours->node;
	topk_put_question(scan, &question);
	return &scan->scan.plan;
}

Path *
topk_top_n_node(const CustomScanMethods *node, const topk_query *query,
				const topk_question *question, PathTarget *target,
				List *children)
{
	static const CustomPathMethods methods = {.CustomName = "TopkTopN",
											  .PlanCustomPath = make_plan};
	top_n_path *ours = (top_n_path *) newNode(sizeof(*ours), T_CustomPath);
	Path *path = &ours->custom.path;
	Path *first = linitial(children);
	ListCell *cell;

	ours->node = node;
	ours->question = *question;
	ours->custom.methods = &methods;
	ours->custom.custom_paths = children;
	path->pathtype = T_CustomScan;
	path->parent = query->output;
	path->pathtarget = target;
	path->parallel_workers = first->parallel_workers;
	path->parallel_aware =
		node == &topk_candidates_methods && path->parallel_workers > 0;
	path->parallel_safe = query->output->consider_parallel;
	foreach (cell, children)
		path->parallel_safe &= ((Path *) lfirst(cell))->parallel_safe;
	TOPK_COPY_DISABLED_NODES(path, first);
	return path;
}
