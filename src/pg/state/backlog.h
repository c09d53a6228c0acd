/*
 * The input that a sketch has yet to take: rows, or frames to merge. It waits
 * in a stream of a spool.
 *
 * A record starts with four bytes that hold its type and the length of its key
 * or frame. A weight other than 1 comes next, and then the key or the frame.
 */
#ifndef TOPK_PG_BACKLOG_H
#define TOPK_PG_BACKLOG_H

#include "pg/errors.h"
#include "pg/state/spool.h"
#include "sketch/builder.h"

constexpr int TOPK_RECORD_TYPE_BITS = 2;

typedef enum topk_record_type
{
	TOPK_RECORD_ROW,
	TOPK_RECORD_WEIGHTED_ROW,
	TOPK_RECORD_FRAME
} topk_record_type;

TOPK_INLINE size_t
topk_record_head_bytes(topk_record_type type)
{
	return sizeof(uint32) +
		   (type == TOPK_RECORD_WEIGHTED_ROW ? sizeof(uint64) : 0);
}

TOPK_INLINE void
topk_backlog_add(topk_spool *spool, topk_stream *backlog, topk_record_type type,
				 topk_bytes body, uint64 weight)
{
	size_t head_bytes = topk_record_head_bytes(type);

	if (unlikely(body.length > TOPK_MAX_FRAME_BYTES))
		topk_check(topk_status_of(TOPK_TOO_LARGE));

	uint8 *record = topk_spool_append(spool, backlog, head_bytes + body.length);

	topk_store_32(record, body.length << TOPK_RECORD_TYPE_BITS | type);
	topk_store_64(record + sizeof(uint32), weight);
	topk_bytes_copy_padded(record + head_bytes, body);
}

TOPK_INLINE void
topk_backlog_add_row(topk_spool *spool, topk_stream *backlog, topk_bytes key,
					 uint64 weight)
{
	topk_backlog_add(spool, backlog,
					 weight == 1 ? TOPK_RECORD_ROW : TOPK_RECORD_WEIGHTED_ROW,
					 key, weight);
}

/* A topk_record_taker that gives the records to a builder. */
extern void topk_backlog_replay(void *builder, topk_bytes records);

#endif
