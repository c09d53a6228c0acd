/* From the paths of an exact top n to their plans. */
#ifndef TOPK_PLANNER_TOP_N_PLAN_H
#define TOPK_PLANNER_TOP_N_PLAN_H

#include "pg/planner/query.h"
#include "pg/scan/top_n.h"

/*
 * Makes the path of one of the three nodes of scan/top_n.h, which is known by
 * its methods. The caller sets the rows and the costs.
 */
extern Path *topk_top_n_node(const CustomScanMethods *node,
							 const topk_query *query,
							 const topk_question *question, PathTarget *target,
							 List *children);

#endif
