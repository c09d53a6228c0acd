/* Which queries the page scan takes, and what it costs. */
#include "postgres.h"

#include "miscadmin.h"
#include "optimizer/clauses.h"
#include "optimizer/cost.h"
#include "optimizer/optimizer.h"
#include "optimizer/pathnode.h"
#include "optimizer/prep.h"

#include "pg/planner/page_scan_plan.h"
#include "pg/planner/paths.h"
#include "pg/planner/sources.h"
#include "pg/scan/aggregation.h"
#include "pg/versions.h"

static bool
takes_call(const Aggref *call)
{
	topk_role role = topk_role_of(call);
	Node *sizing = topk_is_ours(role) && list_length(call->args) > 1
					   ? lsecond(call->args)
					   : nullptr;

	return role != TOPK_OTHER_AGGREGATE && role != TOPK_UNION_AGG &&
		   !call->aggorder && !call->aggdistinct &&
		   !contain_volatile_functions((Node *) call) &&
		   !contain_var_clause(sizing) && !contain_subplans(sizing);
}

static bool
takes_query(const topk_query *query)
{
	ListCell *cell;

	foreach (cell, query->calls)
		if (!takes_call(lfirst(cell)))
			return false;

	/* Only an Aggregate node can evaluate GROUPING(). */
	foreach (cell, pull_var_clause(
					   (Node *) list_make2(query->output->reltarget->exprs,
										   query->extra->havingQual),
					   PVC_INCLUDE_AGGREGATES | PVC_RECURSE_PLACEHOLDERS))
		if (IsA(lfirst(cell), GroupingFunc))
			return false;
	return !query->keys ||
		   (enable_hashagg && (query->extra->flags & GROUPING_CAN_USE_HASH));
}

/*
 * The rows of groups that have no room are written and read once more. Keys
 * that wait for a sketch are not charged, since every plan that hashes has
 * them.
 */
static Cost
cost_of_overflow(const Path *input, double groups)
{
	double share = 1 - Min((double) topk_groups_per_pass() / groups, 1);

	return share * input->rows *
		   (2 * seq_page_cost * input->pathtarget->width / BLCKSZ +
			cpu_tuple_cost);
}

static void
set_costs(const topk_query *query, Path *path, Path *input, AggSplit split,
		  List *having)
{
	double groups = topk_groups_among(query, input->rows);
	AggClauseCosts costs = {};
	QualCost having_cost;

	get_agg_clause_costs(query->root, split, &costs);
	cost_qual_eval(&having_cost, having, query->root);

	Cost per_row =
		TOPK_SHARE_IN_A_LOOP * (costs.transCost.per_tuple +
								cpu_operator_cost * list_length(query->keys));
	Cost per_group =
		costs.finalCost.per_tuple + having_cost.per_tuple + cpu_tuple_cost;

	path->rows =
		clamp_row_est(groups * clauselist_selectivity(query->root, having, 0,
													  JOIN_INNER, nullptr));
	path->startup_cost = topk_source_cost(input) + costs.transCost.startup +
						 costs.finalCost.startup + having_cost.startup +
						 path->pathtarget->cost.startup + per_row * input->rows;
	path->total_cost = path->startup_cost + cost_of_overflow(input, groups) +
					   per_group * groups +
					   path->pathtarget->cost.per_tuple * path->rows;
	TOPK_COPY_DISABLED_NODES(path, input);
}

static Path *
scan_path(const topk_query *query, RelOptInfo *relation, Path *input)
{
	bool is_partial = relation != query->output;
	List *calls = is_partial
					  ? topk_find_calls((Node *) relation->reltarget->exprs)
					  : query->calls;
	List *having = is_partial ? NIL : (List *) query->extra->havingQual;
	CustomPath *scan = makeNode(CustomPath);
	Path *path = &scan->path;

	path->pathtype = T_CustomScan;
	path->parent = relation;
	path->pathtarget = relation->reltarget;
	path->parallel_aware = is_partial;
	path->parallel_safe = relation->consider_parallel && input->parallel_safe;
	path->parallel_workers = input->parallel_workers;
	set_costs(query, path, input,
			  is_partial ? AGGSPLIT_INITIAL_SERIAL : AGGSPLIT_SIMPLE, having);
	scan->custom_paths = list_make1(input);
	scan->custom_private =
		list_make3(calls, having, TOPK_GROUP_CLAUSE(query->root));
	scan->methods = &topk_page_scan_path_methods;
	return path;
}

/*
 * add_path() takes costs within 1% as equal, and then prefers a sorted path. So
 * where it expects few rows, as it wrongly does of the newest ones, we would
 * lose. We first drop the paths that cost more than ours, with any sort
 * that it needs.
 */
static void
add_serial_path(const topk_query *query, Path *ours)
{
	RelOptInfo *output = query->output;
	Path sorted = *ours;
	ListCell *cell;

	if (query->root->sort_pathkeys)
		TOPK_COST_SORT(&sorted, query->root, NIL, ours->total_cost, ours->rows,
					   ours->pathtarget->width, 0, work_mem, -1);
	foreach (cell, output->pathlist)
	{
		const Path *other = lfirst(cell);

		if (other->total_cost > sorted.total_cost &&
			!output->consider_startup &&
			TOPK_DISABLED_NODES(other) >= TOPK_DISABLED_NODES(&sorted))
			output->pathlist = foreach_delete_current(output->pathlist, cell);
	}
	add_path(output, ours);
}

void
topk_add_page_scan_paths(const topk_query *query)
{
	if (!takes_query(query))
		return;

	Path *serial = topk_serial_source(query);
	Path *partial =
		topk_can_run_in_parallel(query) ? topk_partial_source(query) : nullptr;

	if (serial)
		add_serial_path(query, scan_path(query, query->output, serial));
	if (partial)
		topk_add_finalized_paths(
			query, scan_path(query, topk_partial_relation(query), partial));
}
