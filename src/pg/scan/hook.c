/* Recognizing our aggregates in a query, and offering paths for them. */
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

static PGFunction
code_of(Oid function)
{
	FmgrInfo info;

	if (!OidIsValid(function))
		return NULL;
	fmgr_info(function, &info);
	return info.fn_addr;
}

static topk_role
role_of_transition(PGFunction transition)
{
	if (transition == topk_step)
		return TOPK_AGG;
	if (transition == topk_space_saving_step)
		return TOPK_SPACE_SAVING_AGG;
	if (transition == topk_union_agg_step)
		return TOPK_UNION_AGG;
	return TOPK_OTHER_AGGREGATE;
}

/*
 * We know our aggregates by the C functions that they run. A name would prove
 * nothing, since anyone can create an aggregate called topk_agg.
 */
topk_role
topk_role_of(const Aggref *call)
{
	if (call->aggfnoid == F_COUNT_)
		return TOPK_COUNT_STAR;
	if (call->aggfnoid < FirstNormalObjectId ||
		call->aggtranstype != INTERNALOID)
		return TOPK_OTHER_AGGREGATE;

	topk_support support = topk_support_of(call->aggfnoid);
	topk_role role = role_of_transition(code_of(support.transition));

	return topk_is_ours(role) && code_of(support.final) == topk_state_final
			   ? role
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

static int
compare_turns(const ListCell *a, const ListCell *b)
{
	return lfirst_node(Aggref, a)->aggtransno -
		   lfirst_node(Aggref, b)->aggtransno;
}

/* In the order in which an Aggregate node evaluates their arguments. */
static List *
find_calls(Node *expression)
{
	Bitmapset *found = NULL;
	List *calls = NIL;
	ListCell *cell;

	foreach (cell, pull_var_clause(expression, PVC_INCLUDE_AGGREGATES |
												   PVC_RECURSE_WINDOWFUNCS |
												   PVC_INCLUDE_PLACEHOLDERS))
	{
		Aggref *call = lfirst(cell);

		if (!IsA(call, Aggref) || bms_is_member(call->aggno, found))
			continue;
		found = bms_add_member(found, call->aggno);
		calls = lappend(calls, call);
	}
	list_sort(calls, compare_turns);
	return calls;
}

/* Every query with an aggregate pays for this, so it reads no expression. */
static bool
uses_topk(const PlannerInfo *root)
{
	ListCell *cell;

	foreach (cell, root->aggtransinfos)
	{
		const AggTransInfo *transition = lfirst(cell);

		if (transition->transfn_oid >= FirstNormalObjectId &&
			transition->aggtranstype == INTERNALOID &&
			topk_is_ours(role_of_transition(code_of(transition->transfn_oid))))
			return true;
	}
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
		root->parse->groupingSets || !uses_topk(root) || IS_DUMMY_REL(input))
		return;
	query.calls = find_calls(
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
