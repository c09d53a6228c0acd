/*
 * The planner hook. It adds paths to queries that use a topk aggregate, and
 * leaves all others alone.
 *
 * The library needs no preloading. The planner asks a support function of ours
 * what the aggregate costs, and that loads the library before the hook is due.
 */
#ifndef TOPK_SCAN_HOOK_H
#define TOPK_SCAN_HOOK_H

#include "nodes/pathnodes.h"

typedef enum topk_role
{
	TOPK_OTHER_AGGREGATE,
	TOPK_COUNT_STAR,
	TOPK_AGG,
	TOPK_SPACE_SAVING_AGG,
	TOPK_UNION_AGG
} topk_role;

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

extern topk_role topk_role_of(const Aggref *call);

static inline bool
topk_is_ours(topk_role role)
{
	return role != TOPK_OTHER_AGGREGATE && role != TOPK_COUNT_STAR;
}

/* Whether the planner has partial paths for the input, and may use them. */
extern bool topk_can_run_in_parallel(const topk_aggregation *query);

/* Puts a Gather above a partial path. */
extern Path *topk_gather(const topk_aggregation *query, Path *partial);

extern void topk_add_hashed_paths(const topk_aggregation *query);

/* The number of values of a grouping expression, or 0 if we cannot tell. */
extern double topk_estimate_buckets(PlannerInfo *root, Node *expression);

#endif
