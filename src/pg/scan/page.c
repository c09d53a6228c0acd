/* Stepping through a page's tuples, a column at a time. */
#include "postgres.h"

#include "access/tupmacs.h"
#include "pgstat.h"
#include "storage/bufmgr.h"

#include "pg/scan/page.h"
#include "pg/scan/versions.h"
#include "pg/varlena.h"

#define COLUMNS_PER_BYTE 8

typedef struct walk
{
	int count;
	HeapTupleHeader tuples[MaxHeapTuplesPerPage];

	/*
	 * A tuple's next column starts at its position plus `common`, before any
	 * padding. Until the tuples differ in layout, only `common` has to move.
	 */
	const char *positions[MaxHeapTuplesPerPage];
	size_t common;
	bool same_layout;

	/* For the current eight columns, a bit for each that has a value. */
	uint8 present[MaxHeapTuplesPerPage];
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

static void
find_tuples(walk *page, HeapScanDesc scan)
{
	Page block = BufferGetPage(scan->rs_cbuf);
	int count = page->count = (int) scan->rs_ntuples;

	for (int i = 0; i < count; i++)
	{
		page->tuples[i] = (HeapTupleHeader) PageGetItem(
			block, PageGetItemId(block, scan->rs_vistuples[i]));
		__builtin_prefetch(page->tuples[i]);
	}
	for (int i = 0; i < count; i++)
		page->positions[i] = (char *) page->tuples[i] + page->tuples[i]->t_hoff;
	page->common = 0;
	page->same_layout = true;
}

/* A tuple that is older than a column has no value for it, and no bit. */
static void
find_present(walk *page, int first_column)
{
	uint8 in_all = 0xff;

	for (int i = 0, count = page->count; i < count; i++)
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

TOPK_INLINE const char *
aligned(const char *position, size_t alignment)
{
	return (const char *) TYPEALIGN(alignment, position);
}

/* Returns `yes` or `no`, with no branch that NULLs could make mispredict. */
TOPK_INLINE const char *
choose(bool condition, const char *yes, const char *no)
{
	return (const char *) ((uintptr_t) no ^
						   (((uintptr_t) yes ^ (uintptr_t) no) &
							-(uintptr_t) condition));
}

/* Leaves the address of each value in `starts`. */
TOPK_INLINE void
step_over_fixed(walk *page, int bit, size_t alignment, size_t length,
				Datum *starts)
{
	for (size_t i = 0, count = page->count, common = page->common; i < count;
		 i++)
	{
		const char *position = page->positions[i] + common;
		const char *start = aligned(position, alignment);
		bool present = page->present[i] >> bit & 1;

		if (starts)
			starts[i] = PointerGetDatum(
				choose(present, start, (const char *) page->tuples));
		page->positions[i] = choose(present, start + length, position);
	}
}

TOPK_INLINE void
step_over_varlena(walk *page, int bit, size_t alignment, Datum *starts)
{
	char empty;

	SET_VARSIZE_SHORT(&empty, VARHDRSZ_SHORT);
	for (size_t i = 0, count = page->count, common = page->common; i < count;
		 i++)
	{
		const char *position = page->positions[i] + common;
		bool present = page->present[i] >> bit & 1;
		const char *start = choose(present, position, &empty);
		size_t length = VARSIZE_SHORT(start);

		/* Only a value with a short header is stored without padding. */
		if (unlikely(!VARATT_IS_1B(start) || VARATT_IS_1B_E(start)))
		{
			if (!VARATT_NOT_PAD_BYTE(start))
				start = aligned(start, alignment);
			length = VARSIZE_ANY(start);
		}
		if (starts)
			starts[i] = PointerGetDatum(start);
		page->positions[i] = choose(present, start + length, position);
	}
}

TOPK_INLINE void
step_over(walk *page, Form_pg_attribute attribute, int bit, Datum *starts)
{
	size_t alignment = att_align_nominal(1, attribute->attalign);

	if (attribute->attlen > 0 && page->same_layout &&
		page->present_in_all >> bit & 1)
	{
		size_t start = TYPEALIGN(alignment, page->common);

		for (int i = 0, count = page->count; starts && i < count; i++)
			starts[i] = PointerGetDatum(page->positions[i] + start);
		page->common = start + attribute->attlen;
		return;
	}
	if (attribute->attlen > 0)
		step_over_fixed(page, bit, alignment, attribute->attlen, starts);
	else
		step_over_varlena(page, bit, alignment, starts);
	page->common = 0;
	page->same_layout = false;
}

static void
read_column(walk *page, TupleDesc table, int index, topk_column *column)
{
	Form_pg_attribute attribute = TupleDescAttr(table, index);
	int bit = index % COLUMNS_PER_BYTE;
	int count = page->count;

	step_over(page, attribute, bit, column->values);
	if (attribute->attbyval)
		for (int i = 0, length = attribute->attlen; i < count; i++)
			column->values[i] =
				fetch_att(DatumGetPointer(column->values[i]), true, length);
	column->has_nulls = !(page->present_in_all >> bit & 1);
	if (!column->has_nulls)
		return;
	for (int i = 0; i < count; i++)
		column->nulls[i] = !(page->present[i] >> bit & 1);

	/* A column that was added with a default has it in the older tuples. */
	for (int i = 0; attribute->atthasmissing && i < count; i++)
		if (HeapTupleHeaderGetNatts(page->tuples[i]) <= index)
			column->values[i] =
				getmissingattr(table, index + 1, &column->nulls[i]);
}

void
topk_read_page(topk_page_reader *reader, HeapScanDesc scan, topk_selection *all)
{
	Relation table = scan->rs_base.rs_rd;
	walk page;

	find_tuples(&page, scan);
	for (int index = 0; index < reader->last_wanted; index++)
	{
		if (index % COLUMNS_PER_BYTE == 0)
			find_present(&page, index);
		if (reader->columns[index])
			read_column(&page, reader->table, index, reader->columns[index]);
		else
			step_over(&page, TupleDescAttr(reader->table, index),
					  index % COLUMNS_PER_BYTE, NULL);
	}
	all->count = page.count;
	for (int i = 0; i < page.count; i++)
		all->rows[i] = i;

	/* The scan has counted the first tuple, and believes that it is there. */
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
