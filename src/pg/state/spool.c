/* Handing out chunks, writing them as blocks, and reading the blocks back. */
#include "postgres.h"

#include "commands/tablespace.h"
#include "miscadmin.h"
#include "storage/fd.h"
#include "utils/memutils.h"
#include "utils/wait_event.h"

#include "pg/state/spool.h"

/* A larger buffer would gain nothing. */
constexpr size_t MOST_BUFFER_BYTES = 64 << 20;
constexpr size_t MOST_BLOCK_BYTES = 64 << 10;

/* A stream's chunks double in size, so that a short stream wastes little. */
constexpr int FIRST_CHUNK_BYTES = 128;
constexpr int MOST_CHUNK_BYTES = 4096;

typedef struct topk_chunk
{
	struct topk_chunk *next;
	uint8 *end; /* of its records; set once it has a next */
	uint8 records[];
} topk_chunk;

typedef struct place
{
	uint64 at;
	uint64 bytes;
} place;

struct topk_spool
{
	void (*last_call)(topk_stream *stream);
	topk_stream *waiting;
	uint8 *buffer;
	size_t room;
	size_t used;
	size_t most_used;
	topk_chunk *oversize; /* holds a record that is larger than the buffer */

	File file;		   /* -1 until the first write */
	uint64 file_bytes; /* with those that are staged */
	uint8 *staged;
	size_t staged_bytes;
	size_t block_room; /* also that of staged */
};

typedef struct block
{
	place place;
	uint8 *loaded; /* nullptr if it has to be read again */
} block;

topk_spool *
topk_spool_create(size_t bytes, void (*last_call)(topk_stream *stream))
{
	topk_spool *spool = palloc(sizeof(*spool));
	size_t block_room = Min(bytes / 8, MOST_BLOCK_BYTES);

	*spool =
		(topk_spool){.last_call = last_call,
					 .room = Min(bytes - 4 * block_room, MOST_BUFFER_BYTES),
					 .file = -1,
					 .block_room = block_room};
	spool->buffer = palloc(spool->room);
	spool->staged = palloc(block_room);
	return spool;
}

static void
empty_buffer(topk_spool *spool)
{
	if (spool->oversize)
		pfree(spool->oversize);
	spool->oversize = nullptr;
	spool->waiting = nullptr;
	spool->used = 0;
}

void
topk_spool_clear(topk_spool *spool)
{
	empty_buffer(spool);
	if (spool->file >= 0)
		FileClose(spool->file);
	spool->file = -1;
	spool->file_bytes = 0;
}

uint64
topk_spool_file_bytes(const topk_spool *spool)
{
	return spool->file_bytes;
}

size_t
topk_spool_unused_bytes(const topk_spool *spool)
{
	return spool->room - spool->most_used;
}

/* FileWrite() enforces temp_file_limit. */
static void
write_staged(topk_spool *spool)
{
	CHECK_FOR_INTERRUPTS();
	if (spool->staged_bytes == 0)
		return;
	if (spool->file < 0)
	{
		PrepareTempTablespaces();
		spool->file = OpenTemporaryFile(false);
	}
	if (FileWrite(spool->file, (char *) spool->staged,
				  (int) spool->staged_bytes,
				  (off_t) (spool->file_bytes - spool->staged_bytes),
				  WAIT_EVENT_BUFFILE_WRITE) != (ssize_t) spool->staged_bytes)
		ereport(ERROR, errcode_for_file_access(),
				errmsg("could not write to temporary file \"%s\": %m",
					   FilePathName(spool->file)));
	spool->staged_bytes = 0;
}

static void
stage(topk_spool *spool, topk_bytes bytes)
{
	while (bytes.length > 0)
	{
		size_t piece =
			Min(bytes.length, spool->block_room - spool->staged_bytes);

		memcpy(spool->staged + spool->staged_bytes, bytes.data, piece);
		spool->staged_bytes += piece;
		spool->file_bytes += piece;
		bytes = (topk_bytes){bytes.data + piece, bytes.length - piece};
		if (spool->staged_bytes == spool->block_room)
			write_staged(spool);
	}
}

static topk_bytes
records_of(const topk_stream *stream, const topk_chunk *chunk)
{
	return (topk_bytes){chunk->records,
						(chunk->next ? chunk->end : stream->at) -
							chunk->records};
}

static void
read_chunks(const topk_stream *stream, topk_record_taker take, void *context)
{
	for (topk_chunk *chunk = stream->first; chunk; chunk = chunk->next)
		take(context, records_of(stream, chunk));
}

static void
drop_chunks(topk_stream *stream)
{
	stream->first = stream->last = nullptr;
	stream->at = stream->end = nullptr;
	stream->chunk_bytes = 0;
}

void
topk_stream_drain(topk_stream *stream, topk_record_taker take, void *context)
{
	Assert(!topk_stream_is_in_file(stream));
	read_chunks(stream, take, context);
	drop_chunks(stream);
}

static void
begin_block(topk_spool *spool, topk_stream *stream)
{
	place previous = {stream->last_block_at, stream->last_block_bytes};

	stream->last_block_at = spool->file_bytes;
	stream->last_block_bytes = sizeof(previous);
	stage(spool, (topk_bytes){(const uint8 *) &previous, sizeof(previous)});
}

static void
extend_block(topk_spool *spool, topk_stream *stream, topk_bytes records)
{
	stream->last_block_bytes += records.length;
	stage(spool, records);
}

void
topk_spool_write(topk_spool *spool, topk_stream *stream, topk_bytes record)
{
	Assert(topk_stream_is_empty(stream));
	begin_block(spool, stream);
	extend_block(spool, stream, record);
	write_staged(spool);
}

static void
write_chunks(topk_spool *spool, topk_stream *stream)
{
	for (topk_chunk *chunk = stream->first; chunk; chunk = chunk->next)
	{
		if (chunk == stream->first ||
			stream->last_block_bytes >= spool->block_room)
			begin_block(spool, stream);
		extend_block(spool, stream, records_of(stream, chunk));
	}
	drop_chunks(stream);
}

void
topk_spool_flush(topk_spool *spool)
{
	for (topk_stream *stream = spool->waiting; stream;
		 stream = stream->next_waiting)
	{
		if (spool->last_call && stream->first)
			spool->last_call(stream);
		write_chunks(spool, stream);
		stream->is_waiting = false;
	}
	write_staged(spool);
	empty_buffer(spool);
}

static topk_chunk *
allocate_chunk(topk_spool *spool, size_t bytes)
{
	if (spool->used + bytes > spool->room)
		topk_spool_flush(spool);

	size_t at = spool->used;

	spool->used += bytes;
	if (bytes > spool->room)
		return spool->oversize =
				   MemoryContextAllocHuge(GetMemoryChunkContext(spool), bytes);
	spool->most_used = Max(spool->most_used, spool->used);
	return (topk_chunk *) (spool->buffer + at);
}

void
topk_spool_add_chunk(topk_spool *spool, topk_stream *stream, size_t bytes)
{
	size_t doubled =
		Min(FIRST_CHUNK_BYTES + stream->chunk_bytes, MOST_CHUNK_BYTES);
	size_t size =
		Max(doubled, MAXALIGN(sizeof(topk_chunk) + bytes + TOPK_COPY_PADDING));
	topk_chunk *chunk = allocate_chunk(spool, size);

	chunk->next = nullptr;
	if (stream->last)
		*stream->last = (topk_chunk){chunk, stream->at};
	else
		stream->first = chunk;
	stream->last = chunk;
	stream->chunk_bytes += size;
	stream->at = chunk->records;
	stream->end = (uint8 *) chunk + size - TOPK_COPY_PADDING;
	if (!stream->is_waiting)
	{
		stream->is_waiting = true;
		stream->next_waiting = spool->waiting;
		spool->waiting = stream;
	}
}

static uint8 *
load(topk_spool *spool, place where)
{
	uint8 *bytes = topk_host_allocate(where.bytes);

	CHECK_FOR_INTERRUPTS();
	if (FileRead(spool->file, (char *) bytes, (int) where.bytes,
				 (off_t) where.at,
				 WAIT_EVENT_BUFFILE_READ) != (ssize_t) where.bytes)
		ereport(ERROR, errcode_for_file_access(),
				errmsg("could not read from temporary file \"%s\": %m",
					   FilePathName(spool->file)));
	return bytes;
}

/*
 * Follows a stream's links, and returns its blocks from the last to the first.
 * Blocks are loaded whole while they fit, which saves reading them twice.
 */
static List *
find_blocks(topk_spool *spool, const topk_stream *stream)
{
	place next = {stream->last_block_at, stream->last_block_bytes};
	size_t room = spool->block_room;
	List *blocks = NIL;

	while (next.bytes > 0)
	{
		bool fits = next.bytes <= room;
		uint8 *start =
			load(spool, (place){next.at, fits ? next.bytes : sizeof(place)});
		block *found = palloc(sizeof(*found));

		*found = (block){next, fits ? start : nullptr};
		blocks = lappend(blocks, found);
		memcpy(&next, start, sizeof(next));
		if (fits)
			room -= found->place.bytes;
		else
			pfree(start);
	}
	return blocks;
}

void
topk_spool_read(topk_spool *spool, const topk_stream *stream,
				topk_record_taker take, void *context)
{
	List *blocks = find_blocks(spool, stream);

	for (int i = list_length(blocks) - 1; i >= 0; i--)
	{
		const block *found = list_nth(blocks, i);
		uint8 *bytes =
			found->loaded ? found->loaded : load(spool, found->place);

		take(context, (topk_bytes){bytes + sizeof(place),
								   found->place.bytes - sizeof(place)});
		pfree(bytes);
	}
	list_free_deep(blocks);
	read_chunks(stream, take, context);
}
