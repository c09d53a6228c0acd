/*
 * A record starts with four bytes that hold its type and the length of its key
 * or frame. A weight other than 1 comes next, and then the key or the frame.
 */
#include "postgres.h"

#include "pg/errors.h"
#include "pg/state/backlog.h"

#define TYPE_BITS 2

typedef enum record_type
{
	ROW,
	WEIGHTED_ROW,
	FRAME
} record_type;

static size_t
head_bytes(record_type type)
{
	return sizeof(uint32) + (type == WEIGHTED_ROW ? sizeof(uint64) : 0);
}

TOPK_INLINE void
append(topk_account *account, record_type type, topk_bytes body, uint64 weight)
{
	uint8 head[sizeof(uint32) + sizeof(uint64)];

	if (body.length > TOPK_MAX_FRAME_BYTES)
		topk_check(topk_status_of(TOPK_TOO_LARGE));
	topk_store_32(head, body.length << TYPE_BITS | type);
	topk_store_64(head + sizeof(uint32), weight);
	topk_spool_append(account->spool, &account->spilled_input,
					  (topk_bytes){head, head_bytes(type)}, body);
}

void
topk_backlog_add_row(topk_account *account, topk_bytes key, uint64 weight)
{
	append(account, weight == 1 ? ROW : WEIGHTED_ROW, key, weight);
}

void
topk_backlog_add_frame(topk_account *account, topk_bytes frame)
{
	append(account, FRAME, frame, 0);
}

static void
replay_frame(topk_builder *builder, topk_bytes frame)
{
	topk_view view;

	topk_check(topk_view_open(&view, frame));
	topk_check(topk_builder_merge(builder, &view));
}

static void
replay_records(void *builder, topk_bytes records)
{
	const uint8 *end = records.data + records.length;
	topk_row rows[TOPK_BATCH_ROWS];
	size_t count = 0;

	for (const uint8 *at = records.data; at < end;)
	{
		record_type type = topk_load_32(at) & ((1 << TYPE_BITS) - 1);
		topk_bytes body = {at + head_bytes(type),
						   topk_load_32(at) >> TYPE_BITS};

		if (type == FRAME)
			replay_frame(builder, body);
		else
			rows[count++] =
				(topk_row){body.data, body.length, 0,
						   type == ROW ? 1 : topk_load_64(at + sizeof(uint32))};
		at = body.data + body.length;
		if (count == lengthof(rows) || (count > 0 && at == end))
		{
			topk_check(
				topk_builder_add_many(builder, rows, count, TOPK_NO_BYTES));
			count = 0;
		}
	}
}

void
topk_backlog_replay(topk_account *account, topk_builder *builder)
{
	topk_spool_read(account->spool, &account->spilled_input, replay_records,
					builder);
}
