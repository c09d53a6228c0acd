/*
 * Stock Aggregate paths, where we know better than the planner how many groups
 * there are or how much room they take.
 *
 * Our aggregates declare a state of 32 kB. With very many groups the planner
 * then sorts, which is faster than a hash table that spills. But a large state
 * leaves the executor's memory (see state/budget.h), so a group really takes
 * about 1 kB there. If all groups fit at that size, we price a hashed path by
 * it.
 */
#include "postgres.h"

#include "executor/nodeAgg.h"
#include "miscadmin.h"
#include "optimizer/optimizer.h"
#include "optimizer/pathnode.h"
#include "optimizer/prep.h"

#include "pg/planner/paths.h"
#include "pg/versions.h"

constexpr int DECLARED_STATE_BYTES = 32768;
constexpr int SMALL_STATE_BYTES = 1024;

/* On average, at the default n. */
constexpr int KEYS_IN_A_PARTIAL_SKETCH = 2000;

/* What the aggregates overstate for each group, if all groups then fit. */
static Size
overstated_bytes(const topk_query *query, Size declared)
{
	Size bytes = 0;
	ListCell *cell;

	foreach (cell, query->calls)
		if (topk_is_ours(topk_role_of(lfirst(cell))))
			bytes += DECLARED_STATE_BYTES - SMALL_STATE_BYTES;
	bytes = Min(bytes, declared);

	Size group_bytes =
		hash_agg_entry_size(list_length(query->calls),
							query->input->reltarget->width, declared - bytes);

	return query->groups * (double) group_bytes >
				   (double) get_hash_memory_limit()
			   ? 0
			   : bytes;
}

static Path *
aggregate_path(const topk_query *query, RelOptInfo *relation, Path *input,
			   AggStrategy strategy, AggSplit split, AggClauseCosts costs)
{
	Node *having =
		relation == query->output ? query->extra->havingQual : nullptr;

	costs.transitionSpace -= overstated_bytes(query, costs.transitionSpace);
	return (Path *) create_agg_path(
		query->root, relation, input, relation->reltarget, strategy, split,
		TOPK_GROUP_CLAUSE(query->root), (List *) having, &costs,
		topk_groups_among(query, input->rows));
}

/* A group key that is a constant leaves nothing to hash. */
static AggStrategy
strategy_of(const topk_query *query)
{
	if (query->keys)
		return AGG_HASHED;
	return query->root->parse->groupClause ? AGG_SORTED : AGG_PLAIN;
}

/*
 * The leader merges every key of every partial sketch, on its own. In small
 * groups that is a key for nearly each row, and then workers gain nothing.
 */
static Cost
cost_of_merging(const topk_query *query, double partial_groups)
{
	double keys = Min(query->input->cheapest_total_path->rows,
					  partial_groups * KEYS_IN_A_PARTIAL_SKETCH);
	Cost cost = 0;
	ListCell *cell;

	foreach (cell, query->calls)
		if (topk_is_ours(topk_role_of(lfirst(cell))))
			cost += keys * cpu_tuple_cost;
	return cost;
}

void
topk_add_finalized_paths(const topk_query *query, Path *partial)
{
	double rows = partial->rows * partial->parallel_workers;
	Path *gather =
		(Path *) create_gather_path(query->root, partial->parent, partial,
									partial->pathtarget, nullptr, &rows);
	AggClauseCosts costs = query->extra->agg_final_costs;

	if (query->keys)
		costs.transCost.startup += cost_of_merging(query, rows + partial->rows);
	add_path(query->output,
			 aggregate_path(query, query->output, gather, strategy_of(query),
							AGGSPLIT_FINAL_DESERIAL, costs));
}

void
topk_add_hashed_paths(const topk_query *query)
{
	AggClauseCosts costs = {};

	if (!query->keys || !(query->extra->flags & GROUPING_CAN_USE_HASH))
		return;
	get_agg_clause_costs(query->root, AGGSPLIT_SIMPLE, &costs);
	if (!query->has_fewer_groups &&
		overstated_bytes(query, costs.transitionSpace) == 0)
		return;
	add_path(query->output, aggregate_path(query, query->output,
										   query->input->cheapest_total_path,
										   AGG_HASHED, AGGSPLIT_SIMPLE, costs));
	if (topk_can_run_in_parallel(query))
		topk_add_finalized_paths(
			query, aggregate_path(query, topk_partial_relation(query),
								  linitial(query->input->partial_pathlist),
								  AGG_HASHED, AGGSPLIT_INITIAL_SERIAL,
								  query->extra->agg_partial_costs));
}
