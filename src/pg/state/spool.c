/* Sorting a spool's buffer into blocks, and reading a stream's blocks back. */
#include "postgres.h"

#include "commands/tablespace.h"
#include "miscadmin.h"
#include "storage/fd.h"
#include "utils/wait_event.h"

#include "pg/state/spool.h"

/* More would gain nothing, and offsets into a buffer must fit in 32 bits. */
#define MOST_BUFFER_BYTES ((size_t) 256 << 20)

/*
 * In the buffer, a run of records of one stream follows a pointer to the stream
 * and the run's length. In the file, a block follows the offset and the length
 * of the previous one. The two take the same room, so sorting needs no more.
 */
#define LINK_BYTES (sizeof(uint64) + sizeof(uint32))

struct topk_spool
{
	File file;
	uint64 file_bytes;
	size_t room;		/* in each of the two buffers */
	uint8 *waiting;		/* runs, in order of arrival */
	uint8 *sorted;		/* blocks, on their way to or from the file */
	size_t used;		/* of waiting */
	uint8 *last_run;	/* in waiting */
	topk_stream *owner; /* of that run, or NULL if nothing waits */
};

typedef struct block
{
	uint64 at;
	uint32 bytes;
	uint8 *loaded; /* NULL if it has to be read again */
} block;

topk_spool *
topk_spool_create(size_t bytes)
{
	topk_spool *spool = palloc0(sizeof(*spool));

	spool->room = Min(bytes / 2, MOST_BUFFER_BYTES);
	spool->waiting = palloc(spool->room + TOPK_COPY_PADDING);
	spool->sorted = palloc(spool->room);
	PrepareTempTablespaces();
	spool->file = OpenTemporaryFile(false);
	return spool;
}

void
topk_spool_close(topk_spool *spool)
{
	FileClose(spool->file);
}

/* FileWrite() enforces temp_file_limit. */
static void
write_bytes(topk_spool *spool, topk_bytes bytes)
{
	while (bytes.length > 0)
	{
		ssize_t written =
			FileWrite(spool->file, (char *) bytes.data, (int) bytes.length,
					  (off_t) spool->file_bytes, WAIT_EVENT_BUFFILE_WRITE);

		if (written <= 0)
			ereport(ERROR, errcode_for_file_access(),
					errmsg("could not write to temporary file \"%s\": %m",
						   FilePathName(spool->file)));
		spool->file_bytes += written;
		bytes = (topk_bytes){bytes.data + written, bytes.length - written};
	}
}

static void
read_bytes(topk_spool *spool, uint64 at, size_t bytes, uint8 *into)
{
	CHECK_FOR_INTERRUPTS();
	if (FileRead(spool->file, (char *) into, (int) bytes, (off_t) at,
				 WAIT_EVENT_BUFFILE_READ) != (ssize_t) bytes)
		ereport(ERROR, errcode_for_file_access(),
				errmsg("could not read from temporary file \"%s\": %m",
					   FilePathName(spool->file)));
}

/* Writes the link that starts a block, and makes that block the last. */
static void
link_block(topk_stream *stream, uint8 *link, uint64 at, size_t record_bytes)
{
	topk_store_64(link, stream->last_block_at);
	topk_store_32(link + sizeof(uint64), stream->last_block_bytes);
	stream->last_block_at = at;
	stream->last_block_bytes = LINK_BYTES + record_bytes;
}

static void
flush(topk_spool *spool)
{
	size_t sorted_bytes = 0;

	for (size_t at = 0; at < spool->used;)
	{
		const uint8 *run = spool->waiting + at;
		topk_stream *stream = (topk_stream *) (uintptr_t) topk_load_64(run);
		topk_bytes records = {run + LINK_BYTES,
							  topk_load_32(run + sizeof(uint64))};

		/* A stream's first run sets aside the room for all of them. */
		if (stream->waiting_bytes > 0)
		{
			link_block(stream, spool->sorted + sorted_bytes,
					   spool->file_bytes + sorted_bytes, stream->waiting_bytes);
			stream->write_at = sorted_bytes + LINK_BYTES;
			sorted_bytes += stream->last_block_bytes;
			stream->waiting_bytes = 0;
		}
		topk_bytes_copy(spool->sorted + stream->write_at, records);
		stream->write_at += records.length;
		at += LINK_BYTES + records.length;
	}
	write_bytes(spool, (topk_bytes){spool->sorted, sorted_bytes});
	spool->used = 0;
	spool->owner = NULL;
}

/* For a record that is larger than the buffer. */
static void
write_alone(topk_spool *spool, topk_stream *stream, topk_bytes head,
			topk_bytes body)
{
	uint8 link[LINK_BYTES];

	link_block(stream, link, spool->file_bytes, head.length + body.length);
	write_bytes(spool, (topk_bytes){link, sizeof(link)});
	write_bytes(spool, head);
	write_bytes(spool, body);
}

void
topk_spool_append(topk_spool *spool, topk_stream *stream, topk_bytes head,
				  topk_bytes body)
{
	size_t bytes = head.length + body.length;

	if (unlikely(spool->used + LINK_BYTES + bytes > spool->room))
	{
		flush(spool);
		if (LINK_BYTES + bytes > spool->room)
		{
			write_alone(spool, stream, head, body);
			return;
		}
	}
	if (spool->owner != stream)
	{
		spool->owner = stream;
		spool->last_run = spool->waiting + spool->used;
		spool->used += LINK_BYTES;
		topk_store_64(spool->last_run, (uintptr_t) stream);
	}

	uint8 *record = spool->waiting + spool->used;

	topk_bytes_copy_padded(record, head);
	topk_bytes_copy_padded(record + head.length, body);
	topk_store_32(spool->last_run + sizeof(uint64),
				  record + bytes - spool->last_run - LINK_BYTES);
	spool->used += bytes;
	stream->waiting_bytes += bytes;
}

/*
 * Follows a stream's links, and returns its blocks from the last to the first.
 * Blocks are loaded whole while they fit, which saves reading them twice.
 */
static List *
find_blocks(topk_spool *spool, const topk_stream *stream)
{
	block next = {stream->last_block_at, stream->last_block_bytes};
	size_t loaded_bytes = 0;
	List *blocks = NIL;

	while (next.bytes > 0)
	{
		uint8 link_alone[LINK_BYTES];
		bool fits = loaded_bytes + next.bytes <= spool->room;
		uint8 *link = fits ? spool->sorted + loaded_bytes : link_alone;

		read_bytes(spool, next.at, fits ? next.bytes : LINK_BYTES, link);
		next.loaded = fits ? link : NULL;
		loaded_bytes += fits ? next.bytes : 0;
		blocks =
			lappend(blocks, memcpy(palloc(sizeof(next)), &next, sizeof(next)));
		next = (block){topk_load_64(link), topk_load_32(link + sizeof(uint64))};
	}
	return blocks;
}

void
topk_spool_read(topk_spool *spool, const topk_stream *stream,
				void (*take)(void *context, topk_bytes records), void *context)
{
	flush(spool);

	List *blocks = find_blocks(spool, stream);

	for (int i = list_length(blocks) - 1; i >= 0; i--)
	{
		const block *found = list_nth(blocks, i);
		bool oversize = found->bytes > spool->room;
		uint8 *bytes = found->loaded;

		if (!bytes)
		{
			bytes = oversize ? palloc(found->bytes) : spool->waiting;
			read_bytes(spool, found->at, found->bytes, bytes);
		}
		take(context,
			 (topk_bytes){bytes + LINK_BYTES, found->bytes - LINK_BYTES});
		if (oversize)
			pfree(bytes);
	}
	list_free_deep(blocks);
}
