/*
 * What the steps of a scan hand to each other: about a page of rows, held
 * column by column. A page goes one way:
 *
 *		tuples -> columns -> WHERE -> projection -> groups -> accumulators
 *
 * source.c takes it through the first four steps, and aggregation.c through
 * the other two.
 */
#ifndef TOPK_SCAN_ROWS_H
#define TOPK_SCAN_ROWS_H

#include "access/htup_details.h"

#include "sketch/base/bytes.h"

/* An inner loop of this constant length compiles to vector instructions. */
constexpr int TOPK_LANES = 16;
constexpr size_t TOPK_MOST_ROWS = TYPEALIGN(TOPK_LANES, MaxHeapTuplesPerPage);

/*
 * One column's values, by the number of the row. Only selected rows have one.
 */
typedef struct topk_column
{
	bool has_nulls;				/* false promises that there is none */
	bool nulls[TOPK_MOST_ROWS]; /* set only if has_nulls */
	Datum values[TOPK_MOST_ROWS];
} topk_column;

/* Some rows, by their numbers, in order. The array is borrowed. */
typedef struct topk_selection
{
	uint16 *rows;
	int count;
} topk_selection;

typedef struct topk_rows
{
	const topk_column **columns;
	topk_selection selection;
	topk_bytes ahead; /* what is left to prefetch of the likely next page */
} topk_rows;

/* Takes rows out of a selection. Their values last until it returns. */
typedef struct topk_sink
{
	void (*take)(struct topk_sink *sink, topk_rows *rows);
	bool has_had_enough; /* the scans then end */
} topk_sink;

TOPK_INLINE bool
topk_is_null(const topk_column *column, int row)
{
	return column->has_nulls && column->nulls[row];
}

TOPK_INLINE NullableDatum
topk_column_value(const topk_column *column, int row)
{
	return (NullableDatum) {column->values[row], topk_is_null(column, row)};
}

/* The caller sets has_nulls to false before the first row. */
TOPK_INLINE void
topk_column_set(topk_column *column, int row, NullableDatum value)
{
	column->values[row] = value.value;
	column->nulls[row] = value.isnull;
	column->has_nulls |= value.isnull;
}

static inline topk_selection
topk_select_all(uint16 room[TOPK_MOST_ROWS], int count)
{
	for (int first = 0; first < count; first += TOPK_LANES)
		for (uint16 lane = 0; lane < TOPK_LANES; lane++)
			room[first + lane] = first + lane;
	return (topk_selection) {room, count};
}

static inline topk_selection
topk_copy_selection(uint16 room[TOPK_MOST_ROWS], topk_selection rows)
{
	return (topk_selection) {
		memcpy(room, rows.rows, rows.count * sizeof(*room)), rows.count};
}

/* Keeps the rows for which an expression of `row` is true, with no branch. */
#define TOPK_KEEP_ROWS(selection, passes)                                      \
	do                                                                         \
	{                                                                          \
		uint16 *numbers = (selection)->rows;                                   \
		int kept = 0;                                                          \
                                                                               \
		for (int i = 0, count = (selection)->count; i < count; i++)            \
		{                                                                      \
			int row = numbers[kept] = numbers[i];                              \
                                                                               \
			kept += (passes);                                                  \
		}                                                                      \
		(selection)->count = kept;                                             \
	} while (0)

static inline void
topk_drop_nulls(const topk_column *column, topk_selection *rows)
{
	if (column->has_nulls)
		TOPK_KEEP_ROWS(rows, !column->nulls[row]);
}

#endif
