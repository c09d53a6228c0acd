/* From the path of a page scan to its plan. */
#ifndef TOPK_PLANNER_PAGE_SCAN_PLAN_H
#define TOPK_PLANNER_PAGE_SCAN_PLAN_H

#include "nodes/extensible.h"

/*
 * The path's private list has its Aggrefs, its HAVING, and its
 * SortGroupClauses.
 */
extern const CustomPathMethods topk_page_scan_path_methods;

#endif
