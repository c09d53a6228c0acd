/* Recognizing our aggregates in a query, and offering paths for them. */
#include "postgres.h"

#include "access/transam.h"
#include "catalog/pg_type.h"
#include "optimizer/optimizer.h"
#include "optimizer/pathnode.h"
#include "optimizer/planner.h"
#include "utils/fmgroids.h"
#include "utils/guc.h"

#include "pg/planner/hook.h"
#include "pg/scan/page_scan.h"
#include "pg/versions.h"

static bool enable_page_scan = true;
static create_upper_paths_hook_type previous_hook = NULL;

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

static void
add_paths(PlannerInfo *root, UpperRelationKind stage, RelOptInfo *input,
		  RelOptInfo *output, void *extra)
{
	topk_aggregation query = {root, input, output, extra, NIL};

	if (previous_hook)
		previous_hook(root, stage, input, output, extra);
	if (stage != UPPERREL_GROUP_AGG || output->reloptkind != RELOPT_UPPER_REL ||
		root->parse->groupingSets || !topk_uses_our_aggregates(root) ||
		IS_DUMMY_REL(input))
		return;
	query.calls = topk_find_calls(
		(Node *) list_make2(output->reltarget->exprs, query.extra->havingQual));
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
