/*
 * TopkPageScan: a plan node that aggregates heap tables a page at a time.
 *
 * An ordinary aggregate spends most of its time in the executor, which hands it
 * the rows one by one. The page scan takes the place of the Aggregate node, or
 * in a parallel plan, of the Partial Aggregate:
 *
 *		Custom Scan (TopkPageScan)
 *		  -> Append (over partitions)
 *			-> Custom Scan (TopkPages)
 *
 * It attaches itself as the sink of each TopkPages, so running its child once
 * brings it all the rows.
 */
#ifndef TOPK_SCAN_PAGE_SCAN_H
#define TOPK_SCAN_PAGE_SCAN_H

#include "nodes/extensible.h"

#include "pg/scan/aggregation.h"

extern const CustomScanMethods topk_page_scan_methods;

/* Gives the node its child and its task, and with them its scan tuple. */
extern void topk_assign_task(CustomScan *node, Plan *child,
							 const topk_task *task);

#endif
