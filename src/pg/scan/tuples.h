/*
 * Getting the visible tuples of a table, about a page at a time.
 *
 * They come from a heap scan of our own, and are then read where they lie. Or
 * they come one by one from an index scan, and are copied to a page of our own.
 */
#ifndef TOPK_SCAN_TUPLES_H
#define TOPK_SCAN_TUPLES_H

#include "access/relscan.h"
#include "nodes/execnodes.h"

#include "pg/scan/rows.h"

/* It starts as zeros. The tuples are good until the next page is fetched. */
typedef struct topk_tuples
{
	const char *block;
	int count;
	uint16 starts[TOPK_MOST_ROWS]; /* of each tuple in the block */
	topk_bytes ahead;

	/* The rest is private. */
	TableScanDesc heap_scan;
	Buffer last_buffer;
	struct topk_copies *copies;
} topk_tuples;

/* These two return false at the end. The slot must be the table's own kind. */
extern bool topk_fetch_page(topk_tuples *page, TableScanDesc scan,
							TupleTableSlot *slot);
extern bool topk_gather_page(topk_tuples *page, ScanState *index_scan);

extern HeapTupleData topk_tuple_at(const topk_tuples *page, int row);

#endif
