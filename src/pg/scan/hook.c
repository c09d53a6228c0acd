/* Recognizing our aggregates in a query, and choosing what to offer for them.
 */
#include "postgres.h"

#include "access/transam.h"
#include "catalog/pg_type.h"
#include "optimizer/optimizer.h"
#include "optimizer/pathnode.h"
#include "optimizer/planner.h"
#include "utils/fmgroids.h"
#include "utils/guc.h"

#include "pg/aggregates.h"
#include "pg/scan/hook.h"
#include "pg/scan/page_scan.h"
#include "pg/scan/versions.h"

static bool enable_page_scan = true;
static create_upper_paths_hook_type previous_hook = NULL;

/* By the C function that it runs, since anyone can take a name. */
topk_role
topk_role_of(const Aggref *call)
{
	FmgrInfo transition;

	if (call->aggfnoid == F_COUNT_)
		return TOPK_COUNT_STAR;
	if (call->aggfnoid < FirstNormalObjectId ||
		call->aggtranstype != INTERNALOID)
		return TOPK_OTHER_AGGREGATE;
	fmgr_info(topk_transition_of(call->aggfnoid), &transition);
	if (transition.fn_addr == topk_step)
		return TOPK_AGG;
	if (transition.fn_addr == topk_space_saving_step)
		return TOPK_SPACE_SAVING_AGG;
	return transition.fn_addr == topk_union_agg_step ? TOPK_UNION_AGG
													 : TOPK_OTHER_AGGREGATE;
}

bool
topk_can_run_in_parallel(const topk_aggregation *query)
{
	return query->output->consider_parallel &&
		   query->input->partial_pathlist != NIL &&
		   query->extra->partial_costs_set;
}

Path *
topk_gather(const topk_aggregation *query, Path *partial)
{
	double rows = partial->rows * partial->parallel_workers;

	return (Path *) create_gather_path(query->root, partial->parent, partial,
									   partial->pathtarget, NULL, &rows);
}

static List *
find_calls(Node *expression)
{
	List *calls = NIL;
	ListCell *cell;

	foreach (cell, pull_var_clause(expression, PVC_INCLUDE_AGGREGATES |
												   PVC_RECURSE_WINDOWFUNCS |
												   PVC_INCLUDE_PLACEHOLDERS))
		if (IsA(lfirst(cell), Aggref))
			calls = list_append_unique(calls, lfirst(cell));
	return calls;
}

static bool
uses_topk(const topk_aggregation *query)
{
	ListCell *cell;

	foreach (cell, query->calls)
		if (topk_is_ours(topk_role_of(lfirst(cell))))
			return true;
	return false;
}

static void
add_paths(PlannerInfo *root, UpperRelationKind stage, RelOptInfo *input,
		  RelOptInfo *output, void *extra)
{
	topk_aggregation query = {root, input, output, extra, NIL};

	if (previous_hook)
		previous_hook(root, stage, input, output, extra);
	if (stage != UPPERREL_GROUP_AGG || output->reloptkind != RELOPT_UPPER_REL ||
		!root->parse->hasAggs || root->parse->groupingSets)
		return;
	query.calls = find_calls(
		(Node *) list_make2(output->reltarget->exprs, query.extra->havingQual));
	if (!uses_topk(&query))
		return;
	if (root->parse->groupClause)
		topk_add_hashed_paths(&query);
	else if (enable_page_scan)
		topk_add_page_scan_paths(&query);
}

void
topk_install_planner_hook(void)
{
	DefineCustomBoolVariable(
		"topk.enable_page_scan",
		"Enables the planner's use of the page scan for topk aggregates.", NULL,
		&enable_page_scan, true, PGC_USERSET, GUC_EXPLAIN, NULL, NULL, NULL);
	TOPK_RESERVE_SETTINGS("topk");
	RegisterCustomScanMethods(&topk_page_scan_methods);
	previous_hook = create_upper_paths_hook;
	create_upper_paths_hook = add_paths;
}
