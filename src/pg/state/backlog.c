/* Reading the records of a backlog. */
#include "postgres.h"

#include "pg/state/backlog.h"

static void
replay_frame(topk_builder *builder, topk_bytes frame)
{
	topk_view view;

	topk_check(topk_view_open(&view, frame));
	topk_check(topk_builder_merge(builder, &view));
}

void
topk_backlog_replay(void *builder, topk_bytes records)
{
	const uint8 *end = records.data + records.length;
	topk_row rows[TOPK_BATCH_ROWS];
	size_t count = 0;

	for (const uint8 *at = records.data; at < end;)
	{
		topk_record_type type =
			topk_load_32(at) & ((1 << TOPK_RECORD_TYPE_BITS) - 1);
		topk_bytes body = {at + topk_record_head_bytes(type),
						   topk_load_32(at) >> TOPK_RECORD_TYPE_BITS};

		if (type == TOPK_RECORD_FRAME)
			replay_frame(builder, body);
		else
			rows[count++] = (topk_row){body.data, body.length, 0,
									   type == TOPK_RECORD_ROW
										   ? 1
										   : topk_load_64(at + sizeof(uint32))};
		at = body.data + body.length;
		if (count == lengthof(rows) || (count > 0 && at == end))
		{
			topk_check(
				topk_builder_add_many(builder, rows, count, TOPK_NO_BYTES));
			count = 0;
		}
	}
}
