/*
 * Reading some columns from all the visible tuples of a heap page.
 *
 * To reach a column, one has to step over those before it. We take all tuples
 * over one column before the next, so the loops are tight, have no
 * unpredictable branch, and their cache misses overlap.
 */
#ifndef TOPK_SCAN_PAGE_H
#define TOPK_SCAN_PAGE_H

#include "access/heapam.h"
#include "access/htup_details.h"

#include "sketch/base/bytes.h"

/* An inner loop of this constant length compiles to vector instructions. */
#define TOPK_LANES 16
#define TOPK_MOST_ROWS TYPEALIGN(TOPK_LANES, MaxHeapTuplesPerPage)

/* One column's values, by the number of the row in its page. */
typedef struct topk_column
{
	bool has_nulls;
	bool nulls[TOPK_MOST_ROWS]; /* set only if has_nulls */
	Datum values[TOPK_MOST_ROWS];
} topk_column;

/* Some rows of a page, by their numbers, in order. */
typedef struct topk_selection
{
	int count;
	uint16 rows[TOPK_MOST_ROWS];
} topk_selection;

typedef struct topk_page_reader
{
	TupleDesc table;
	int last_wanted;	   /* an attribute number */
	topk_column **columns; /* by attribute number less 1; NULL if not wanted */
	Buffer last_buffer;
	topk_bytes ahead; /* what is left to prefetch of the likely next page */
} topk_page_reader;

extern void topk_page_reader_init(topk_page_reader *reader, TupleDesc table);

/* Returns the column that topk_read_page() will fill for an attribute. */
extern topk_column *topk_want_column(topk_page_reader *reader,
									 AttrNumber attribute);

/*
 * Takes a scan that has just returned the first tuple of a page. Reads the
 * wanted columns, selects every row, and moves the scan to the page's end. The
 * values are good until the scan goes on.
 */
extern void topk_read_page(topk_page_reader *reader, HeapScanDesc scan,
						   topk_selection *all);

/* Puts a row of that page in a slot, as the scan itself would have. */
extern void topk_store_row(HeapScanDesc scan, int row, TupleTableSlot *slot);

static inline NullableDatum
topk_column_value(const topk_column *column, int row)
{
	return (NullableDatum){column->values[row],
						   column->has_nulls && column->nulls[row]};
}

#endif
