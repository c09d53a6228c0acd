/* The settings, and which paths a query is offered. */
#include "postgres.h"

#include "optimizer/planner.h"
#include "utils/guc.h"

#include "pg/planner/hook.h"
#include "pg/planner/paths.h"
#include "pg/planner/question.h"
#include "pg/scan/page_scan.h"
#include "pg/scan/source.h"
#include "pg/versions.h"

static bool enable_page_scan = true;
static bool enable_top_n = false;
static create_upper_paths_hook_type previous_hook = nullptr;

static void
add_paths(PlannerInfo *root, UpperRelationKind stage, RelOptInfo *input,
		  RelOptInfo *output, void *extra)
{
	if (previous_hook)
		previous_hook(root, stage, input, output, extra);
	if (stage != UPPERREL_GROUP_AGG || root->parse->groupingSets)
		return;

	bool has_sketches = topk_uses_our_aggregates(root);
	bool may_be_top_n = enable_top_n &&
						output->reloptkind == RELOPT_UPPER_REL &&
						topk_may_ask_for_top_n(root->parse);

	if ((!has_sketches && !may_be_top_n) || IS_DUMMY_REL(input))
		return;

	topk_query query = topk_examine_query(root, input, output, extra);

	if (has_sketches)
		topk_add_hashed_paths(&query);
	if (has_sketches && enable_page_scan)
		topk_add_page_scan_paths(&query);
	if (may_be_top_n)
		topk_add_top_n_path(&query);
}

void
topk_install_planner_hook(void)
{
	DefineCustomBoolVariable(
		"topk.enable_page_scan",
		"Enables the planner's use of the page scan for topk aggregates.",
		nullptr, &enable_page_scan, true, PGC_USERSET, GUC_EXPLAIN, nullptr,
		nullptr, nullptr);
	DefineCustomBoolVariable(
		"topk.enable_top_n",
		"Enables the planner's use of a sketch to find the heaviest groups.",
		nullptr, &enable_top_n, false, PGC_USERSET, GUC_EXPLAIN, nullptr,
		nullptr, nullptr);
	TOPK_RESERVE_SETTINGS("topk");
	RegisterCustomScanMethods(&topk_page_scan_methods);
	RegisterCustomScanMethods(&topk_source_methods);
	RegisterCustomScanMethods(&topk_top_n_methods);
	RegisterCustomScanMethods(&topk_survey_methods);
	RegisterCustomScanMethods(&topk_candidates_methods);
	previous_hook = create_upper_paths_hook;
	create_upper_paths_hook = add_paths;
}
