/* Stepping through a page's tuples, a column at a time. */
#include "postgres.h"

#include "access/tupmacs.h"
#include "pgstat.h"
#include "storage/bufmgr.h"

#include "pg/scan/page.h"
#include "pg/varlena.h"
#include "pg/versions.h"

#define COLUMNS_PER_BYTE 8

/*
 * How much of the next page to prefetch after each column. The builder
 * prefetches what is left while it hashes the keys.
 */
#define BYTES_AHEAD_PER_COLUMN 512

typedef struct walk
{
	const char *block;
	size_t count;
	HeapTupleHeader tuples[TOPK_MOST_ROWS];

	/* Where each tuple's next column starts, before any padding. */
	uint16 offsets[TOPK_MOST_ROWS];

	/* For the current eight columns, a bit for each that has a value. */
	uint16 present[TOPK_MOST_ROWS];
	uint8 present_in_all;
} walk;

void
topk_page_reader_init(topk_page_reader *reader, TupleDesc table)
{
	*reader = (topk_page_reader){
		.table = table, .columns = palloc0(table->natts * sizeof(void *))};
}

topk_column *
topk_want_column(topk_page_reader *reader, AttrNumber attribute)
{
	topk_column **column = &reader->columns[attribute - 1];

	if (!*column)
		*column = palloc(sizeof(**column));
	reader->last_wanted = Max(reader->last_wanted, attribute);
	return *column;
}

/*
 * Waiting for a page to come from memory takes as long as all our work on it.
 * If this page is in the buffer after the last one's, the next is likely to
 * follow on too. A wrong guess does no harm, since we only prefetch.
 */
static void
guess_next_page(topk_page_reader *reader, Buffer buffer)
{
	bool in_order =
		buffer == reader->last_buffer + 1 && buffer > 0 && buffer < NBuffers;

	reader->last_buffer = buffer;
	reader->ahead = in_order ? (topk_bytes){BufferGetBlock(buffer + 1), BLCKSZ}
							 : TOPK_NO_BYTES;
}

static void
find_tuples(walk *page, HeapScanDesc scan)
{
	Page block = BufferGetPage(scan->rs_cbuf);
	size_t count = page->count = scan->rs_ntuples;

	page->block = block;
	page->present_in_all = 0;
	for (size_t i = 0; i < count; i++)
	{
		size_t offset =
			ItemIdGetOffset(PageGetItemId(block, scan->rs_vistuples[i]));

		page->tuples[i] = (HeapTupleHeader) (block + offset);
		page->offsets[i] = offset + page->tuples[i]->t_hoff;
	}
	for (size_t i = count; i % TOPK_LANES != 0; i++)
		page->offsets[i] = page->present[i] = 0;
}

/* A tuple that is older than a column has no value for it, and no bit. */
static void
find_present(walk *page, int first_column)
{
	uint8 in_all = 0xff;

	for (size_t i = 0, count = page->count; i < count; i++)
	{
		HeapTupleHeader tuple = page->tuples[i];
		int stored = (int) HeapTupleHeaderGetNatts(tuple) - first_column;
		unsigned exists = (1U << Min(Max(stored, 0), COLUMNS_PER_BYTE)) - 1;
		bool has_bits = (tuple->t_infomask & HEAP_HASNULL) & (stored > 0);

		/* The first byte is there even in a tuple that has no bitmap. */
		unsigned bits =
			tuple->t_bits[first_column / COLUMNS_PER_BYTE * has_bits];

		page->present[i] = (bits | (has_bits - 1U)) & exists;
		in_all &= page->present[i];
	}
	page->present_in_all = in_all;
}

/*
 * A mask: all ones if a tuple has a value for a column, and 0 for a NULL. The
 * callers AND it with a length, so that they need no branch for NULLs.
 */
TOPK_INLINE uint16
presence(const walk *page, size_t row, uint16 bit)
{
	return -(uint16) ((page->present[row] & bit) != 0);
}

static void
step_over_fixed(walk *page, uint16 bit, uint16 alignment, uint16 length)
{
	for (size_t first = 0, count = page->count; first < count;
		 first += TOPK_LANES)
		for (size_t lane = 0; lane < TOPK_LANES; lane++)
		{
			uint16 padding = -page->offsets[first + lane] & (alignment - 1);

			page->offsets[first + lane] +=
				(padding + length) & presence(page, first + lane, bit);
		}
}

/* A NULL gets some other bytes of its page, which does no harm. */
TOPK_INLINE void
fetch_fixed(const walk *page, uint16 bit, bool by_value, int length,
			Datum *values)
{
	for (size_t i = 0, count = page->count; i < count; i++)
		values[i] = fetch_att(page->block + ((page->offsets[i] - length) &
											 presence(page, i, bit)),
							  by_value, length);
}

/* Also fetches the values, unless that array is NULL. */
TOPK_INLINE void
step_over_varlena(walk *page, uint16 bit, size_t alignment, Datum *values)
{
	const char *block = page->block;

	for (size_t i = 0, count = page->count; i < count; i++)
	{
		uint16 present = presence(page, i, bit);
		const char *start = block + (page->offsets[i] & present);
		size_t length = VARSIZE_SHORT(start);

		/* Only a value with a short header is stored without padding. */
		if (unlikely(present &
					 -(uint16) (!VARATT_IS_1B(start) | VARATT_IS_1B_E(start))))
		{
			if (!VARATT_NOT_PAD_BYTE(start))
				start = (const char *) TYPEALIGN(alignment, start);
			page->offsets[i] = start - block;
			length = VARSIZE_ANY(start);
		}
		if (values)
			values[i] = PointerGetDatum(start);
		page->offsets[i] += length & present;
	}
}

TOPK_INLINE void
step_over(walk *page, Form_pg_attribute attribute, uint16 bit, Datum *values)
{
	size_t alignment = att_align_nominal(1, attribute->attalign);

	if (attribute->attlen < 0)
	{
		step_over_varlena(page, bit, alignment, values);
		return;
	}
	step_over_fixed(page, bit, alignment, attribute->attlen);
	if (values)
		fetch_fixed(page, bit, attribute->attbyval, attribute->attlen, values);
}

static void
read_column(walk *page, TupleDesc table, int index, topk_column *column)
{
	Form_pg_attribute attribute = TupleDescAttr(table, index);
	uint16 bit = 1 << index % COLUMNS_PER_BYTE;
	size_t count = page->count;

	step_over(page, attribute, bit, column->values);
	column->has_nulls = !(page->present_in_all & bit);
	if (!column->has_nulls)
		return;
	for (size_t i = 0; i < count; i++)
		column->nulls[i] = !(page->present[i] & bit);

	/* A column that was added with a default has it in the older tuples. */
	for (size_t i = 0; attribute->atthasmissing && i < count; i++)
		if (HeapTupleHeaderGetNatts(page->tuples[i]) <= index)
			column->values[i] =
				getmissingattr(table, index + 1, &column->nulls[i]);
}

void
topk_read_page(topk_page_reader *reader, HeapScanDesc scan, topk_selection *all)
{
	Relation table = scan->rs_base.rs_rd;
	walk page;

	guess_next_page(reader, scan->rs_cbuf);
	find_tuples(&page, scan);
	for (int index = 0; index < reader->last_wanted; index++)
	{
		if (index % COLUMNS_PER_BYTE == 0)
			find_present(&page, index);
		if (reader->columns[index])
			read_column(&page, reader->table, index, reader->columns[index]);
		else
			step_over(&page, TupleDescAttr(reader->table, index),
					  1 << index % COLUMNS_PER_BYTE, NULL);
		topk_prefetch_some(&reader->ahead, BYTES_AHEAD_PER_COLUMN);
	}
	all->count = page.count;
	for (size_t first = 0; first < page.count; first += TOPK_LANES)
		for (uint16 lane = 0; lane < TOPK_LANES; lane++)
			all->rows[first + lane] = first + lane;

	/*
	 * The heap scan stands at the page's first tuple. Move it to the last, and
	 * add the tuples that it skips to the table's statistics.
	 */
	scan->rs_cindex = page.count - 1;
	if (table->pgstat_info)
		TOPK_TUPLES_RETURNED(table->pgstat_info) += page.count - 1;
}

void
topk_store_row(HeapScanDesc scan, int row, TupleTableSlot *slot)
{
	Page block = BufferGetPage(scan->rs_cbuf);
	OffsetNumber offset = scan->rs_vistuples[row];
	ItemId item = PageGetItemId(block, offset);
	HeapTuple tuple = &scan->rs_ctup;

	tuple->t_data = (HeapTupleHeader) PageGetItem(block, item);
	tuple->t_len = ItemIdGetLength(item);
	ItemPointerSet(&tuple->t_self, scan->rs_cblock, offset);
	ExecStoreBufferHeapTuple(tuple, slot, scan->rs_cbuf);
}
