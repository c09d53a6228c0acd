/*
 * The page scan: a plan node that counts a heap table a page at a time.
 *
 * An ordinary aggregate spends most of its time in the executor, which hands it
 * the rows one by one. The page scan takes the place of the Aggregate node, or
 * in a parallel plan, of the Partial Aggregate:
 *
 *		Custom Scan (TopkPageScan)
 *		  -> Append (over partitions)
 *			-> Seq Scan
 *
 * The nodes below it are PostgreSQL's own. So they see to privileges,
 * row security, partition pruning, parallel and synchronized scans, visibility
 * and predicate locks. We change one thing: each Seq Scan is made to return
 * only the first visible tuple of each page, unfiltered. The page scan then
 * reads the whole page, applies the Seq Scan's filter, and feeds the builders.
 *
 * The node's scan tuple has the columns of its child, and then one column for
 * each aggregate. custom_exprs has a list for each aggregate: its FILTER, or
 * else a constant true, and then its arguments.
 */
#ifndef TOPK_SCAN_PAGE_SCAN_H
#define TOPK_SCAN_PAGE_SCAN_H

#include "nodes/extensible.h"

#include "pg/planner/hook.h"

#define TOPK_PAGE_SCAN_NAME "TopkPageScan"

extern const CustomScanMethods topk_page_scan_methods;

extern void topk_add_page_scan_paths(const topk_aggregation *query);

#endif
