/*
 * Hashed paths for a GROUP BY, where we know better than the planner how many
 * groups there are or how much room they take. They still have to win on cost.
 *
 * Our aggregates declare a state of 32 kB. With very many groups the planner
 * then sorts, which is faster than a hash table that spills. But a large state
 * leaves the executor's memory (see state/budget.h), so a group really takes
 * about 1 kB there. If all groups fit at that size, we offer a hashed path that
 * is priced by it.
 */
#include "postgres.h"

#include "executor/nodeAgg.h"
#include "miscadmin.h"
#include "optimizer/optimizer.h"
#include "optimizer/pathnode.h"
#include "optimizer/prep.h"
#include "utils/selfuncs.h"

#include "pg/planner/hook.h"
#include "pg/versions.h"

#define DECLARED_STATE_BYTES 32768
#define SMALL_STATE_BYTES 1024

/* Where the planner has a path of the same cost, ours should replace it. */
#define TIE_BREAKER 0.999

typedef struct grouping
{
	const topk_aggregation *query;
	double groups;
	Size bytes_saved; /* on each group, against what the aggregates declare */
} grouping;

/* `fewer` tells whether the result is below the planner's own estimate. */
static double
estimate_groups(const topk_aggregation *query, double rows, bool *fewer)
{
	PlannerInfo *root = query->root;
	List *all = get_sortgrouplist_exprs(TOPK_GROUP_CLAUSE(root),
										query->extra->targetList);
	double planners = estimate_num_groups(root, all, rows, NULL, NULL);
	List *others = NIL;
	double groups = 1;
	ListCell *cell;

	foreach (cell, all)
	{
		double buckets = topk_estimate_buckets(root, lfirst(cell));

		if (buckets > 0)
			groups *= buckets;
		else
			others = lappend(others, lfirst(cell));
	}
	groups *= estimate_num_groups(root, others, rows, NULL, NULL);
	*fewer = groups < planners;
	return Min(groups, planners);
}

static Size
overstated_bytes(const topk_aggregation *query)
{
	Size bytes = 0;
	ListCell *cell;

	foreach (cell, query->calls)
		if (topk_is_ours(topk_role_of(lfirst(cell))))
			bytes += DECLARED_STATE_BYTES - SMALL_STATE_BYTES;
	return bytes;
}

static Path *
hash_path(const grouping *plan, RelOptInfo *relation, Path *input,
		  AggSplit split, AggClauseCosts costs)
{
	const topk_aggregation *query = plan->query;
	Node *having = relation == query->output ? query->extra->havingQual : NULL;

	costs.transitionSpace -= Min(plan->bytes_saved, costs.transitionSpace);

	Path *path = (Path *) create_agg_path(
		query->root, relation, input, relation->reltarget, AGG_HASHED, split,
		TOPK_GROUP_CLAUSE(query->root), (List *) having, &costs,
		clamp_row_est(Min(plan->groups, input->rows)));

	path->startup_cost *= TIE_BREAKER;
	path->total_cost *= TIE_BREAKER;
	return path;
}

static Path *
parallel_path(const grouping *plan)
{
	const topk_aggregation *query = plan->query;
	RelOptInfo *partials = fetch_upper_rel(
		query->root, UPPERREL_PARTIAL_GROUP_AGG, query->output->relids);
	Path *partial =
		hash_path(plan, partials, linitial(query->input->partial_pathlist),
				  AGGSPLIT_INITIAL_SERIAL, query->extra->agg_partial_costs);

	return hash_path(plan, query->output, topk_gather(query, partial),
					 AGGSPLIT_FINAL_DESERIAL, query->extra->agg_final_costs);
}

void
topk_add_hashed_paths(const topk_aggregation *query)
{
	PlannerInfo *root = query->root;
	Path *input = query->input->cheapest_total_path;
	AggClauseCosts costs = {0};
	bool fewer;

	if (!(query->extra->flags & GROUPING_CAN_USE_HASH) ||
		!TOPK_GROUP_CLAUSE(root))
		return;
	get_agg_clause_costs(root, AGGSPLIT_SIMPLE, &costs);

	grouping plan = {query, estimate_groups(query, input->rows, &fewer),
					 Min(overstated_bytes(query), costs.transitionSpace)};
	Size group_bytes =
		hash_agg_entry_size(list_length(query->calls), input->pathtarget->width,
							costs.transitionSpace - plan.bytes_saved);

	if (plan.groups * (double) group_bytes > (double) get_hash_memory_limit())
		plan.bytes_saved = 0;
	if (!fewer && plan.bytes_saved == 0)
		return;
	add_path(query->output,
			 hash_path(&plan, query->output, input, AGGSPLIT_SIMPLE, costs));
	if (topk_can_run_in_parallel(query))
		add_path(query->output, parallel_path(&plan));
}
