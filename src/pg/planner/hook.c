/* The settings, and which paths a query is offered. */
#include "postgres.h"

#include "optimizer/planner.h"
#include "utils/guc.h"

#include "pg/planner/hook.h"
#include "pg/planner/paths.h"
#include "pg/scan/page_scan.h"
#include "pg/scan/source.h"
#include "pg/versions.h"

static bool enable_page_scan = true;
static create_upper_paths_hook_type previous_hook = NULL;

static void
add_paths(PlannerInfo *root, UpperRelationKind stage, RelOptInfo *input,
		  RelOptInfo *output, void *extra)
{
	if (previous_hook)
		previous_hook(root, stage, input, output, extra);
	if (stage != UPPERREL_GROUP_AGG || root->parse->groupingSets ||
		!topk_uses_our_aggregates(root) || IS_DUMMY_REL(input))
		return;

	topk_query query = topk_examine_query(root, input, output, extra);

	topk_add_hashed_paths(&query);
	if (enable_page_scan)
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
	RegisterCustomScanMethods(&topk_source_methods);
	previous_hook = create_upper_paths_hook;
	create_upper_paths_hook = add_paths;
}
