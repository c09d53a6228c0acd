/* An aggregation that the planner has just found its own paths for. */
#ifndef TOPK_PLANNER_QUERY_H
#define TOPK_PLANNER_QUERY_H

#include "pg/planner/calls.h"

typedef struct topk_query
{
	PlannerInfo *root;
	RelOptInfo *input;
	RelOptInfo *output;
	GroupPathExtraData *extra;
	List *calls; /* its Aggrefs */
	List *keys;	 /* the expressions that it groups by */
	double groups;
	bool has_fewer_groups; /* than the planner expects */
} topk_query;

extern topk_query topk_examine_query(PlannerInfo *root, RelOptInfo *input,
									 RelOptInfo *output,
									 GroupPathExtraData *extra);

/* The number of groups among some of its rows. */
extern double topk_groups_among(const topk_query *query, double rows);

/* Whether the planner has partial paths for the input, and may use them. */
extern bool topk_can_run_in_parallel(const topk_query *query);

/* Where partial aggregates belong. It must be able to run in parallel. */
extern RelOptInfo *topk_partial_relation(const topk_query *query);

/* The number of values of a grouping expression, or 0 if we cannot tell. */
extern double topk_estimate_buckets(PlannerInfo *root, Node *expression);

#endif
