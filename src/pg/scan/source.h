/*
 * TopkPages: a plan node that scans one heap table a page at a time.
 *
 * It stands in for a Seq Scan, or stands above an index scan and takes over its
 * filter. Left alone it returns rows, as any scan does. But a node above can
 * attach a sink, which sees each page's rows first, and can take them all.
 *
 * Privileges and row security reach it as they reach any scan: through the
 * range table and its filter. A stock Append above it sees to partitions.
 */
#ifndef TOPK_SCAN_SOURCE_H
#define TOPK_SCAN_SOURCE_H

#include "nodes/extensible.h"

#include "pg/scan/rows.h"

extern const CustomScanMethods topk_source_methods;

/*
 * Starts the child of a node, which must be made of TopkPages, Append and
 * Result nodes alone, and attaches a sink to each TopkPages.
 */
extern PlanState *topk_begin_sources(Plan *child, EState *estate, int flags,
									 topk_sink *sink);

#endif
