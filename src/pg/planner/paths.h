/* The paths that we offer for a query. They still have to win on cost. */
#ifndef TOPK_PLANNER_PATHS_H
#define TOPK_PLANNER_PATHS_H

#include "pg/planner/query.h"

extern void topk_add_hashed_paths(const topk_query *query);
extern void topk_add_page_scan_paths(const topk_query *query);

/* If it wins, this takes the place of all others, so it must come last. */
extern void topk_add_top_n_path(const topk_query *query);

/* Offers the stock nodes that gather a partial path and finish its groups. */
extern void topk_add_finalized_paths(const topk_query *query, Path *partial);

#endif
