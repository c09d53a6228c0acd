/* Reading a query's input through TopkPages nodes. */
#ifndef TOPK_PLANNER_SOURCES_H
#define TOPK_PLANNER_SOURCES_H

#include "nodes/plannodes.h"

#include "pg/planner/query.h"

/*
 * The planner's prices are for work that the executor hands out row by row. In
 * a loop over a page, hashing or counting a row takes about this part of that.
 */
constexpr double TOPK_SHARE_IN_A_LOOP = 0.25;

/*
 * The cheapest path of the input, without workers or for one of them. These
 * return nullptr unless it only scans heap tables.
 */
extern Path *topk_serial_source(const topk_query *query);
extern Path *topk_partial_source(const topk_query *query);

/* Whether two scans by such a path are certain to give the same rows. */
extern bool topk_is_repeatable(Path *path);

/* The total cost of such a path when it is read by the page. */
extern Cost topk_source_cost(Path *path);

/*
 * Puts a TopkPages in the place of each scan in the plan of such a path. Those
 * then compute all of the output, and the other nodes only pass it on.
 */
extern Plan *topk_plan_sources(PlannerInfo *root, Plan *plan);

#endif
