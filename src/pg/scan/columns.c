/* Stepping through a page's tuples, a column at a time. */
#include "postgres.h"

#include "access/tupmacs.h"

#include "pg/scan/columns.h"
#include "pg/varlena.h"

constexpr int COLUMNS_PER_BYTE = 8;

/*
 * How much of the next page to prefetch after each column. The builder
 * prefetches what is left while it hashes the keys.
 */
constexpr int BYTES_AHEAD_PER_COLUMN = 512;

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

static void
begin_walk(walk *page, const topk_tuples *tuples)
{
	const char *block = page->block = tuples->block;
	size_t count = page->count = tuples->count;

	page->present_in_all = 0;
	for (size_t i = 0; i < count; i++)
	{
		page->tuples[i] = (HeapTupleHeader) (block + tuples->starts[i]);
		page->offsets[i] = tuples->starts[i] + page->tuples[i]->t_hoff;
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

/* Also fetches the values, unless that array is nullptr. */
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
topk_read_columns(topk_tuples *tuples, TupleDesc table,
				  topk_column *const *columns, int count)
{
	walk page;

	begin_walk(&page, tuples);
	for (int index = 0; index < count; index++)
	{
		if (index % COLUMNS_PER_BYTE == 0)
			find_present(&page, index);
		if (columns[index])
			read_column(&page, table, index, columns[index]);
		else
			step_over(&page, TupleDescAttr(table, index),
					  1 << index % COLUMNS_PER_BYTE, nullptr);
		topk_prefetch_some(&tuples->ahead, BYTES_AHEAD_PER_COLUMN);
	}
}
