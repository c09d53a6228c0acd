/* Finding a query's aggregates and keys, and estimating its groups. */
#include "postgres.h"

#include "optimizer/optimizer.h"
#include "optimizer/pathnode.h"
#include "utils/selfuncs.h"

#include "pg/planner/query.h"
#include "pg/versions.h"

static double
estimate_by_buckets(PlannerInfo *root, List *keys, double rows)
{
	List *others = NIL;
	double groups = 1;
	ListCell *cell;

	foreach (cell, keys)
	{
		double buckets = topk_estimate_buckets(root, lfirst(cell));

		if (buckets > 0)
			groups *= buckets;
		else
			others = lappend(others, lfirst(cell));
	}
	return groups * estimate_num_groups(root, others, rows, nullptr, nullptr);
}

topk_query
topk_examine_query(PlannerInfo *root, RelOptInfo *input, RelOptInfo *output,
				   GroupPathExtraData *extra)
{
	List *keys =
		get_sortgrouplist_exprs(TOPK_GROUP_CLAUSE(root), extra->targetList);
	double rows = input->cheapest_total_path->rows;
	double planners = estimate_num_groups(root, keys, rows, nullptr, nullptr);
	double ours = estimate_by_buckets(root, keys, rows);

	return (topk_query){root,
						input,
						output,
						extra,
						topk_find_calls((Node *) list_make2(
							output->reltarget->exprs, extra->havingQual)),
						keys,
						Min(ours, planners),
						ours < planners};
}

double
topk_groups_among(const topk_query *query, double rows)
{
	return clamp_row_est(Min(query->groups, rows));
}

bool
topk_can_run_in_parallel(const topk_query *query)
{
	return query->output->consider_parallel &&
		   query->input->partial_pathlist != NIL &&
		   query->extra->partial_costs_set &&
		   (query->extra->flags & GROUPING_CAN_PARTIAL_AGG);
}

RelOptInfo *
topk_partial_relation(const topk_query *query)
{
	return fetch_upper_rel(query->root, UPPERREL_PARTIAL_GROUP_AGG,
						   query->output->relids);
}
