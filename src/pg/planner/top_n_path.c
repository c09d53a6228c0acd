/* The passes of an exact top n, and what they cost. */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/cost.h"
#include "optimizer/optimizer.h"
#include "optimizer/pathnode.h"
#include "optimizer/prep.h"
#include "optimizer/tlist.h"

#include "pg/planner/paths.h"
#include "pg/planner/question.h"
#include "pg/planner/sources.h"
#include "pg/planner/top_n_plan.h"
#include "pg/versions.h"

typedef struct top_n
{
	const topk_query *query;
	topk_question question;
	double groups; /* the candidates that we expect */
	double share;  /* of the rows, that they have */
	Path *ordinary;
} top_n;

static Cost
cost_of_hashing(const top_n *plan, const Path *input)
{
	return TOPK_SHARE_IN_A_LOOP * cpu_operator_cost *
		   list_length(plan->query->keys) * input->rows;
}

static Path *
gathered(const top_n *plan, Path *path)
{
	double rows = path->rows * (path->parallel_workers + 1);

	if (path->parallel_workers == 0)
		return path;
	return (Path *) create_gather_path(plan->query->root, path->parent, path,
									   path->pathtarget, nullptr, &rows);
}

/*
 * The survey is a bytea. A bare constant would not be passed from node to node.
 */
static PathTarget *
survey_target(void)
{
	PathTarget *target = create_empty_pathtarget();
	CoalesceExpr *survey = makeNode(CoalesceExpr);

	survey->coalescetype = BYTEAOID;
	survey->args = list_make1(makeNullConst(BYTEAOID, -1, InvalidOid));
	survey->location = -1;
	add_column_to_pathtarget(target, (Expr *) survey, 0);
	return target;
}

static Path *
survey_path(const top_n *plan, Path *input)
{
	Path *path =
		topk_top_n_node(&topk_survey_methods, plan->query, &plan->question,
						survey_target(), list_make1(input));

	path->rows = 1;
	path->startup_cost = path->total_cost =
		topk_source_cost(input) + cost_of_hashing(plan, input);
	return gathered(plan, path);
}

/* The pages are not charged again, since the survey has just read them. */
static Path *
candidates_path(const top_n *plan, Path *input)
{
	Path *path =
		topk_top_n_node(&topk_candidates_methods, plan->query, &plan->question,
						input->pathtarget, list_make1(input));

	path->rows = clamp_row_est(input->rows * plan->share);
	path->total_cost =
		cost_of_hashing(plan, input) + cpu_tuple_cost * path->rows;
	return path;
}

static Path *
aggregated(const top_n *plan, Path *input, AggStrategy strategy, AggSplit split)
{
	const topk_query *query = plan->query;
	RelOptInfo *relation = split == AGGSPLIT_INITIAL_SERIAL
							   ? topk_partial_relation(query)
							   : query->output;
	AggClauseCosts costs = {};

	get_agg_clause_costs(query->root, split, &costs);
	return (Path *) create_agg_path(
		query->root, relation, input, relation->reltarget, strategy, split,
		TOPK_GROUP_CLAUSE(query->root), NIL, &costs, plan->groups);
}

static Path *
sorted(const top_n *plan, Path *path)
{
	PlannerInfo *root = plan->query->root;
	double rows = path->rows * (path->parallel_workers + 1);

	path = (Path *) create_sort_path(root, path->parent, path,
									 root->group_pathkeys, -1);
	if (path->parallel_workers == 0)
		return path;
	return (Path *) create_gather_merge_path(
		root, path->parent, path, path->pathtarget, root->group_pathkeys,
		nullptr, &rows);
}

/* Aggregates with DISTINCT or ORDER BY cannot be hashed. */
static Path *
second_pass(const top_n *plan, Path *input)
{
	Path *rows = candidates_path(plan, input);

	if (!(plan->query->extra->flags & GROUPING_CAN_USE_HASH) || !enable_hashagg)
		return aggregated(plan, sorted(plan, rows), AGG_SORTED,
						  AGGSPLIT_SIMPLE);
	if (rows->parallel_workers == 0 || !topk_can_run_in_parallel(plan->query))
		return aggregated(plan, gathered(plan, rows), AGG_HASHED,
						  AGGSPLIT_SIMPLE);
	return aggregated(plan,
					  gathered(plan, aggregated(plan, rows, AGG_HASHED,
												AGGSPLIT_INITIAL_SERIAL)),
					  AGG_HASHED, AGGSPLIT_FINAL_DESERIAL);
}

/* Returns the cheaper of `best` and the path that reads this input. */
static Path *
consider(const top_n *plan, Path *input, Path *best)
{
	if (!input || !topk_is_repeatable(input))
		return best;

	Path *survey = survey_path(plan, input);
	Path *second = second_pass(plan, input);
	Path *path =
		topk_top_n_node(&topk_top_n_methods, plan->query, &plan->question,
						plan->query->output->reltarget,
						list_make3(survey, second, plan->ordinary));

	/* The survey is usually exact for the heaviest keys. */
	path->rows = plan->groups;
	path->startup_cost = path->total_cost =
		survey->total_cost + (plan->question.outputs ? 0 : second->total_cost);
	return compare_path_costs(path, best, TOTAL_COST) < 0 ? path : best;
}

void
topk_add_top_n_path(const topk_query *query)
{
	top_n plan = {query};

	if (!query->output->pathlist || !topk_find_question(query, &plan.question))
		return;

	double wanted = topk_expected_rows_wanted(&plan.question);
	bool can_sort = (query->extra->flags & GROUPING_CAN_USE_SORT) &&
					query->root->group_pathkeys;

	if (topk_slots_for(wanted) == 0 || !can_sort)
		return;
	plan.groups = topk_groups_among(query, wanted);
	plan.share = topk_share_of_candidates(query, wanted);
	plan.ordinary = linitial(query->output->pathlist);

	Path *best = consider(&plan, topk_serial_source(query), plan.ordinary);

	if (query->output->consider_parallel &&
		is_parallel_safe(
			query->root,
			(Node *) list_make2(plan.question.limit, plan.question.offset)))
		best = consider(&plan, topk_partial_source(query), best);

	/* add_path() would free the ordinary path, which ours has as a child. */
	if (best != plan.ordinary)
		query->output->pathlist = list_make1(best);
}
