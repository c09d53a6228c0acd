/*
 * A spool keeps many streams of records in one temporary file, with a fixed
 * amount of memory however many streams there are.
 *
 * Records of all streams wait together in a buffer. When it is full, they are
 * sorted by stream and written out, as one block for each stream. A block
 * starts with the place of its stream's previous block.
 */
#ifndef TOPK_PG_SPOOL_H
#define TOPK_PG_SPOOL_H

#include "sketch/base/bytes.h"

typedef struct topk_spool topk_spool;

/* It starts as zeros, and must not move. The fields are the spool's. */
typedef struct topk_stream
{
	uint64 last_block_at;
	uint32 last_block_bytes;
	uint32 waiting_bytes; /* in the buffer */
	uint32 write_at;	  /* while the buffer is being sorted */
} topk_stream;

/* The spool takes about this much memory, in the current context. */
extern topk_spool *topk_spool_create(size_t bytes);

/* Deletes the file. After an error, its resource owner does that. */
extern void topk_spool_close(topk_spool *spool);

/* Appends one record, which is given in two pieces. */
extern void topk_spool_append(topk_spool *spool, topk_stream *stream,
							  topk_bytes head, topk_bytes body);

/* Passes a stream's records to a function, in order, several at a time. */
extern void topk_spool_read(topk_spool *spool, const topk_stream *stream,
							void (*take)(void *context, topk_bytes records),
							void *context);

#endif
