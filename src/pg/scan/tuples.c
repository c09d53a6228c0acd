/* The two ways to come by a page of tuples. */
#include "postgres.h"

#include "access/heapam.h"
#include "executor/executor.h"
#include "pgstat.h"
#include "storage/bufmgr.h"

#include "pg/scan/tuples.h"
#include "pg/versions.h"

typedef struct topk_copies
{
	bool scan_has_ended; /* an index scan would start over if asked again */
	HeapTupleData tuples[TOPK_MOST_ROWS];

	/* It is filled past the half, and no tuple is larger than the rest. */
	PGAlignedBlock block[2];
} topk_copies;

/*
 * Waiting for a page to come from memory takes as long as all our work on it.
 * If this page is in the buffer after the last one's, the next is likely to
 * follow on too. A wrong guess does no harm, since we only prefetch.
 */
static void
guess_next_page(topk_tuples *page, Buffer buffer)
{
	bool in_order =
		buffer == page->last_buffer + 1 && buffer > 0 && buffer < NBuffers;

	page->last_buffer = buffer;
	page->ahead = in_order ? (topk_bytes){BufferGetBlock(buffer + 1), BLCKSZ}
						   : TOPK_NO_BYTES;
}

/* To return a page's first visible tuple, a heap scan lists all of them. */
bool
topk_fetch_page(topk_tuples *page, TableScanDesc scan, TupleTableSlot *slot)
{
	HeapScanDesc heap = (HeapScanDesc) scan;

	if (!(scan->rs_flags & SO_ALLOW_PAGEMODE))
		elog(ERROR, "topk page scan needs an MVCC snapshot");
	if (!table_scan_getnextslot(scan, ForwardScanDirection, slot))
		return false;

	Page block = BufferGetPage(heap->rs_cbuf);
	int count = page->count = heap->rs_ntuples;

	page->heap_scan = scan;
	page->block = block;
	guess_next_page(page, heap->rs_cbuf);
	for (int i = 0; i < count; i++)
		page->starts[i] =
			ItemIdGetOffset(PageGetItemId(block, heap->rs_vistuples[i]));

	/* Move the scan to the last tuple, and count those that it skips. */
	heap->rs_cindex = count - 1;
	if (scan->rs_rd->pgstat_info)
		TOPK_TUPLES_RETURNED(scan->rs_rd->pgstat_info) += count - 1;
	return true;
}

bool
topk_gather_page(topk_tuples *page, ScanState *index_scan)
{
	if (!page->copies)
		page->copies = MemoryContextAllocZero(GetMemoryChunkContext(page),
											  sizeof(topk_copies));

	topk_copies *copies = page->copies;
	char *block = (char *) copies->block;

	page->block = block;
	page->ahead = TOPK_NO_BYTES;
	page->count = 0;
	for (size_t used = 0; used < BLCKSZ && page->count < (int) TOPK_MOST_ROWS &&
						  !copies->scan_has_ended;)
	{
		TupleTableSlot *row = ExecProcNode(&index_scan->ps);

		copies->scan_has_ended = TupIsNull(row);
		if (copies->scan_has_ended)
			break;

		HeapTuple tuple = &copies->tuples[page->count];

		*tuple = *ExecFetchSlotHeapTuple(index_scan->ss_ScanTupleSlot, false,
										 nullptr);
		tuple->t_data = memcpy(block + used, tuple->t_data, tuple->t_len);
		page->starts[page->count++] = used;
		used += MAXALIGN(tuple->t_len);
	}
	return page->count > 0;
}

HeapTupleData
topk_tuple_at(const topk_tuples *page, int row)
{
	if (page->copies)
		return page->copies->tuples[row];

	HeapScanDesc heap = (HeapScanDesc) page->heap_scan;
	OffsetNumber offset = heap->rs_vistuples[row];
	HeapTupleData tuple = heap->rs_ctup;

	tuple.t_data = (HeapTupleHeader) (page->block + page->starts[row]);
	tuple.t_len = ItemIdGetLength(PageGetItemId((Page) page->block, offset));
	ItemPointerSetOffsetNumber(&tuple.t_self, offset);
	return tuple;
}
