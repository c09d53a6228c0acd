/*
 * A spool keeps many streams of records in a fixed amount of memory and one
 * temporary file, however many streams there are.
 *
 * Each stream's latest records wait in chunks of a shared buffer. When that is
 * full, they are written out in blocks, and each block starts with the place of
 * its stream's previous one. There is no file until then.
 */
#ifndef TOPK_PG_SPOOL_H
#define TOPK_PG_SPOOL_H

#include "sketch/base/bytes.h"

typedef struct topk_spool topk_spool;

/* It starts as zeros, and must not move. The fields are the spool's. */
typedef struct topk_stream
{
	uint8 *at; /* the free part of its last chunk */
	uint8 *end;
	struct topk_chunk *first;
	struct topk_chunk *last;
	struct topk_stream *next_waiting;
	uint64 last_block_at;
	uint32 last_block_bytes;
	uint32 chunk_bytes; /* of all its chunks */
	bool is_waiting;
} topk_stream;

/* Takes some whole records. */
typedef void (*topk_record_taker)(void *context, topk_bytes records);

/*
 * The spool takes about this much memory, in the current context. Unless it is
 * nullptr, `last_call` gets each stream that is about to be written out, and
 * may drain it instead.
 */
extern topk_spool *topk_spool_create(size_t bytes,
									 void (*last_call)(topk_stream *stream));

/*
 * Forgets all streams, and deletes the file. After an error, its resource owner
 * does that.
 */
extern void topk_spool_clear(topk_spool *spool);

/* Puts a record straight in the file. The stream must be empty. */
extern void topk_spool_write(topk_spool *spool, topk_stream *stream,
							 topk_bytes record);

/* Writes out all records that wait. */
extern void topk_spool_flush(topk_spool *spool);

/*
 * Passes a stream's records to a function, in order. That may append to other
 * streams only if the spool has been flushed since this one last grew.
 */
extern void topk_spool_read(topk_spool *spool, const topk_stream *stream,
							topk_record_taker take, void *context);

/* The same for a stream that has nothing in the file. It is then empty. */
extern void topk_stream_drain(topk_stream *stream, topk_record_taker take,
							  void *context);

extern uint64 topk_spool_file_bytes(const topk_spool *spool);

/* The part of its memory that it has never touched. */
extern size_t topk_spool_unused_bytes(const topk_spool *spool);

/* The slow half of topk_spool_append(). */
extern void topk_spool_add_chunk(topk_spool *spool, topk_stream *stream,
								 size_t bytes);

/*
 * Returns room for a record, with TOPK_COPY_PADDING to spare. If all records
 * have lengths that are multiples of 8, they are all aligned.
 */
TOPK_INLINE uint8 *
topk_spool_append(topk_spool *spool, topk_stream *stream, size_t bytes)
{
	if (unlikely(bytes > (uintptr_t) stream->end - (uintptr_t) stream->at))
		topk_spool_add_chunk(spool, stream, bytes);
	stream->at += bytes;
	return stream->at - bytes;
}

static inline bool
topk_stream_is_in_file(const topk_stream *stream)
{
	return stream->last_block_bytes > 0;
}

/* The part of the buffer that it takes. */
static inline size_t
topk_stream_waiting_bytes(const topk_stream *stream)
{
	return stream->chunk_bytes;
}

static inline bool
topk_stream_is_empty(const topk_stream *stream)
{
	return !stream->first && !topk_stream_is_in_file(stream);
}

#endif
