/*
 * A record has a flag for each column's NULL, and then each other value: a
 * word, or the bytes that it points to. Everything is padded to stay aligned.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/datum.h"
#include "utils/memutils.h"

#include "pg/scan/overflow.h"
#include "pg/versions.h"

constexpr int MOST_PART_BITS = 7;
constexpr int BUFFER_BYTES_PER_PART = 4096;

typedef struct column_type
{
	bool by_value;
	int16 length;
} column_type;

struct topk_overflow
{
	topk_spool *spool;
	int part_bits;
	topk_stream *filling[1 << MOST_PART_BITS];
	List *filled;

	int count;
	column_type *types;
	topk_column **columns; /* for a replay */
	topk_sink *sink;
};

topk_overflow *
topk_overflow_create(TupleDesc input, int count, size_t bytes)
{
	topk_overflow *overflow = palloc0(sizeof(*overflow));

	overflow->spool = topk_spool_create(bytes, nullptr);
	overflow->part_bits = Min(
		topk_bits_needed(bytes / BUFFER_BYTES_PER_PART | 2), MOST_PART_BITS);
	overflow->count = count;
	overflow->types = palloc(count * sizeof(column_type));
	overflow->columns = palloc(count * sizeof(void *));
	for (int i = 0; i < count; i++)
	{
		overflow->types[i] = (column_type){TupleDescAttr(input, i)->attbyval,
										   TupleDescAttr(input, i)->attlen};
		overflow->columns[i] = palloc(sizeof(topk_column));
	}
	return overflow;
}

topk_spool *
topk_overflow_spool(const topk_overflow *overflow)
{
	return overflow->spool;
}

TOPK_INLINE size_t
bytes_of(column_type type, Datum value)
{
	if (type.by_value)
		return sizeof(Datum);
	return type.length == -1 ? VARSIZE_ANY(DatumGetPointer(value))
							 : datumGetSize(value, false, type.length);
}

static void
write_row(topk_overflow *overflow, topk_stream *part,
		  const topk_column **columns, int row)
{
	int count = overflow->count;
	size_t bytes = MAXALIGN(count);

	for (int i = 0; i < count; i++)
		if (!topk_is_null(columns[i], row))
			bytes +=
				MAXALIGN(bytes_of(overflow->types[i], columns[i]->values[row]));

	uint8 *nulls = topk_spool_append(overflow->spool, part, bytes);
	uint8 *at = nulls + MAXALIGN(count);

	/* So that no stray memory goes to the file as padding. */
	memset(nulls, 0, bytes);
	for (int i = 0; i < count; i++)
	{
		const Datum *value = &columns[i]->values[row];

		nulls[i] = topk_is_null(columns[i], row);
		if (nulls[i])
			continue;
		bytes = bytes_of(overflow->types[i], *value);
		if (overflow->types[i].by_value)
			*(Datum *) at = *value;
		else
			topk_bytes_copy(
				at,
				(topk_bytes){(const uint8 *) DatumGetPointer(*value), bytes});
		at += MAXALIGN(bytes);
	}
}

/* A table places groups by the low bits of a hash, so we take the high ones. */
void
topk_set_aside(topk_overflow *overflow, topk_rows *rows,
			   const topk_grouping *grouping)
{
	for (int i = 0; i < rows->selection.count; i++)
	{
		int row = rows->selection.rows[i];
		topk_stream **part =
			&overflow
				 ->filling[grouping->hashes[row] >> (32 - overflow->part_bits)];

		if (grouping->of[row])
			continue;
		if (!*part)
			*part = MemoryContextAllocZero(GetMemoryChunkContext(overflow),
										   sizeof(topk_stream));
		write_row(overflow, *part, rows->columns, row);
	}
	TOPK_KEEP_ROWS(&rows->selection, grouping->of[row] != nullptr);
}

bool
topk_end_pass(topk_overflow *overflow)
{
	MemoryContext previous =
		MemoryContextSwitchTo(GetMemoryChunkContext(overflow));

	topk_spool_flush(overflow->spool);
	for (size_t i = 0; i < lengthof(overflow->filling); i++)
		if (overflow->filling[i])
			overflow->filled = lappend(overflow->filled, overflow->filling[i]);
	memset(overflow->filling, 0, sizeof(overflow->filling));
	MemoryContextSwitchTo(previous);
	return overflow->filled != NIL;
}

/* Returns the next record. */
static const uint8 *
read_row(topk_overflow *overflow, const uint8 *nulls, int row)
{
	const uint8 *at = nulls + MAXALIGN(overflow->count);

	for (int i = 0; i < overflow->count; i++)
	{
		NullableDatum value = {.isnull = nulls[i]};

		if (!value.isnull)
		{
			value.value = overflow->types[i].by_value ? *(const Datum *) at
													  : PointerGetDatum(at);
			at += MAXALIGN(bytes_of(overflow->types[i], value.value));
		}
		topk_column_set(overflow->columns[i], row, value);
	}
	return at;
}

static void
replay_records(void *context, topk_bytes records)
{
	topk_overflow *overflow = context;
	uint16 numbers[TOPK_MOST_ROWS];

	for (const uint8 *at = records.data, *end = at + records.length; at < end;)
	{
		int count = 0;

		CHECK_FOR_INTERRUPTS();
		for (int i = 0; i < overflow->count; i++)
			overflow->columns[i]->has_nulls = false;
		for (; at < end && count < (int) TOPK_MOST_ROWS; count++)
			at = read_row(overflow, at, count);
		overflow->sink->take(
			overflow->sink,
			&(topk_rows){(const topk_column **) overflow->columns,
						 topk_select_all(numbers, count), TOPK_NO_BYTES});
	}
}

/* The newest part goes first, so that few are waiting at a time. */
void
topk_replay_part(topk_overflow *overflow, topk_sink *sink)
{
	topk_stream *part = llast(overflow->filled);

	overflow->filled = list_delete_last(overflow->filled);
	overflow->sink = sink;
	topk_spool_read(overflow->spool, part, replay_records, overflow);
	pfree(part);
}
