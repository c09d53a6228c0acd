/*
 * The planner hook. It adds paths to queries that use a topk aggregate, and
 * leaves all others alone.
 *
 * The library needs no preloading. The planner asks a support function of ours
 * what the aggregate costs, and that loads the library before the hook is due.
 */
#ifndef TOPK_SCAN_HOOK_H
#define TOPK_SCAN_HOOK_H

#include "pg/planner/calls.h"

/* An aggregation that the planner has just found its own paths for. */
typedef struct topk_aggregation
{
	PlannerInfo *root;
	RelOptInfo *input;
	RelOptInfo *output;
	GroupPathExtraData *extra;
	List *calls; /* its Aggrefs */
} topk_aggregation;

extern void topk_install_planner_hook(void);

/* Whether the planner has partial paths for the input, and may use them. */
extern bool topk_can_run_in_parallel(const topk_aggregation *query);

/* Puts a Gather above a partial path. */
extern Path *topk_gather(const topk_aggregation *query, Path *partial);

extern void topk_add_hashed_paths(const topk_aggregation *query);

/* The number of values of a grouping expression, or 0 if we cannot tell. */
extern double topk_estimate_buckets(PlannerInfo *root, Node *expression);

#endif
