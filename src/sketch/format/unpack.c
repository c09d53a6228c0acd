/*
 * From the packed form back to a frame.
 *
 * Each part's checksum is verified before anything in it is believed. Even so,
 * no bytes at all can cause a read or a write out of bounds. Whether the counts
 * make sense is left to the view.
 */
#include "sketch/format/packed.h"

#include <zstd.h>

/* A copy of this constant length takes no branch, and serves most keys. */
constexpr size_t SHORT_KEY_BYTES = 64;

#define INCONSISTENT topk_malformed("packed sizes do not agree")

/* After a read past the end, it gives zeros and stays failed. */
typedef struct reader
{
	const uint8_t *at;
	const uint8_t *end;
	bool failed;
} reader;

typedef struct section
{
	uint64_t count;
	uint64_t key_bytes;
	uint64_t plain_bytes;
	uint64_t stored_bytes;
} section;

/* Where the next entry goes in a frame. */
typedef struct writer
{
	const topk_header *header;
	uint8_t *counts;
	uint8_t *lengths;
	uint8_t *keys;
} writer;

typedef int8_t half_start [[gnu::vector_size(16)]];

/*
 * The first bytes of the previous key, in registers. To read them back from the
 * frame, the processor would have to wait until they had been written.
 */
typedef struct key_start
{
	half_start low;
	half_start high;
} key_start;

static reader
reader_of(topk_bytes bytes)
{
	return (reader){bytes.data, bytes.data + bytes.length, false};
}

TOPK_INLINE uint64_t
read_number(reader *from)
{
	uint64_t number = 0;

	if (__builtin_expect(from->at < from->end && *from->at < 0x80, 1))
		return *from->at++;
	for (unsigned shift = 0; shift < 64 && from->at < from->end; shift += 7)
	{
		number |= (uint64_t) (*from->at & 0x7F) << shift;
		if (*from->at++ < 0x80)
			return number;
	}
	from->failed = true;
	return 0;
}

/* No size in a sound value is above this, so sums of them cannot overflow. */
TOPK_INLINE uint64_t
read_size(reader *from)
{
	uint64_t size = read_number(from);

	from->failed |= size > TOPK_MAX_TABLE_BYTES;
	return from->failed ? 0 : size;
}

static topk_bytes
read_bytes(reader *from, size_t length)
{
	from->failed |= length > (size_t) (from->end - from->at);
	length = from->failed ? 0 : length;
	from->at += length;
	return (topk_bytes){from->at - length, length};
}

TOPK_INLINE section
read_section(reader *directory)
{
	section part;

	part.count = read_size(directory);
	part.key_bytes = read_size(directory);
	part.plain_bytes = read_size(directory);
	part.stored_bytes = read_size(directory);
	directory->failed |=
		part.plain_bytes > part.count * TOPK_MOST_NUMBER_BYTES + part.key_bytes;
	return part;
}

/* The checksum follows the bytes. A fuzzer would never get past it. */
static topk_status
verify(topk_bytes bytes)
{
#ifdef TOPK_FUZZING
	return topk_ok();
#endif
	return topk_packed_checksum(bytes) ==
				   topk_load_32(bytes.data + bytes.length)
			   ? topk_ok()
			   : topk_malformed("checksum does not match");
}

static void
set_sizes(topk_header *header, uint32_t size, size_t key_bytes)
{
	header->size = size;
	header->frame_bytes = topk_keys_offset(header) + key_bytes +
						  header->kind_bytes + TOPK_CRC_BYTES;
}

static void
read_facts(topk_packed *packed, uint8_t flags, reader *head)
{
	topk_header *header = &packed->header;
	topk_facts *facts = &header->facts;

	facts->algorithm = flags & TOPK_PACKED_SPACE_SAVING ? TOPK_SPACE_SAVING
														: TOPK_FREQUENT_ITEMS;

	uint64_t capacity = read_number(head);

	facts->capacity = topk_min(capacity, UINT32_MAX);
	facts->total = read_number(head);
	facts->error = flags & TOPK_PACKED_HAS_ERROR ? read_number(head) : 0;
	packed->kind =
		read_bytes(head, flags & TOPK_PACKED_HAS_KIND ? read_size(head) : 0);
	header->kind_bytes = packed->kind.length;
	topk_header_choose_encoding(header,
								flags & TOPK_PACKED_WIDE ? UINT64_MAX : 0);
	head->failed |= !topk_capacity_valid(facts->algorithm, facts->capacity) ||
					facts->total > TOPK_MAX_TOTAL ||
					facts->error > facts->total;
}

/* Returns whether the sections add up to the value, and to a possible frame. */
static bool
read_directory(topk_packed *packed, reader *head, size_t bytes)
{
	section all = {};
	size_t first_bytes = 0;

	packed->sections = read_size(head);
	packed->directory = (topk_bytes){head->at, head->end - head->at};
	for (size_t i = 0; i < packed->sections && !head->failed; i++)
	{
		section part = read_section(head);

		all.count += part.count;
		all.key_bytes += part.key_bytes;
		if (i == 0)
			first_bytes = part.stored_bytes;
		else
			all.stored_bytes += part.stored_bytes + TOPK_PACKED_CHECK_BYTES;
	}
	packed->first_section = read_bytes(head, first_bytes).data;
	if (head->failed || head->at != head->end ||
		packed->head_bytes + all.stored_bytes != bytes ||
		all.count > topk_key_limit(&packed->header.facts) ||
		all.key_bytes > TOPK_MAX_FRAME_BYTES)
		return false;
	set_sizes(&packed->header, all.count, all.key_bytes);
	return packed->header.frame_bytes <= TOPK_MAX_FRAME_BYTES;
}

topk_status
topk_packed_open(topk_packed *packed, size_t bytes, topk_fetch fetch,
				 void *source)
{
	size_t start_bytes = topk_min(bytes, 1 + TOPK_LONGEST_VARINT);
	const uint8_t *start = fetch(source, 0, start_bytes);
	reader head = reader_of((topk_bytes){start, start_bytes});

	if (bytes == 0 ||
		(read_bytes(&head, 1).data[0] & 0xF0) != TOPK_PACKED_VERSION)
		return topk_malformed("magic number is unknown");

	size_t length = read_size(&head);
	size_t offset = head.at - start;

	packed->head_bytes = offset + length + TOPK_PACKED_CHECK_BYTES;
	packed->fetch = fetch;
	packed->source = source;
	if (head.failed || packed->head_bytes > bytes)
		return INCONSISTENT;
	start = fetch(source, 0, packed->head_bytes);

	topk_status status = verify((topk_bytes){start, offset + length});

	if (topk_failed(status))
		return status;
	head = reader_of((topk_bytes){start + offset, length});
	read_facts(packed, start[0], &head);
	return read_directory(packed, &head, bytes) ? status : INCONSISTENT;
}

/* The size of a count is an argument so that each loop is compiled for one. */
TOPK_INLINE void
decode_counts(writer *to, reader *from, size_t count, size_t count_bytes)
{
	const topk_facts facts = to->header->facts;
	size_t entry_bytes = topk_entry_count_bytes(facts.algorithm, count_bytes);
	uint8_t *end = to->counts + count * entry_bytes;
	uint64_t excess = 0;

	/* Under frequent items, both stores are to one place. */
	for (uint8_t *at = to->counts; at < end; at += entry_bytes)
	{
		excess =
			at == to->counts ? read_number(from) : excess - read_number(from);
		topk_store_count(at, excess, count_bytes);
		topk_store_count(at + entry_bytes - count_bytes, excess, count_bytes);
	}
	for (uint8_t *at = to->counts; topk_packs_gaps(&facts) && at < end;
		 at += entry_bytes)
	{
		excess = count_bytes == TOPK_NARROW_COUNT_BYTES ? topk_load_32(at)
														: topk_load_64(at);
		topk_store_count(at + count_bytes,
						 excess + facts.error - read_number(from), count_bytes);
	}
	to->counts = end;
}

/* Keeps the bytes before `shared`, and takes the others from `own`. */
TOPK_INLINE void
update_start(key_start *start, size_t shared, const uint8_t *own)
{
	constexpr half_start places = {0, 1, 2,	 3,	 4,	 5,	 6,	 7,
								   8, 9, 10, 11, 12, 13, 14, 15};
	int8_t kept = topk_min(shared, sizeof(*start));
	half_start low;
	half_start high;

	memcpy(&low, own, sizeof(low));
	memcpy(&high, own + sizeof(low), sizeof(high));
	start->low = low ^ ((low ^ start->low) & (places < kept));
	start->high = high ^ ((high ^ start->high) & (places + 16 < kept));
}

/* The shared lengths wait in the frame's column of lengths. */
TOPK_INLINE bool
decode_keys(writer *to, reader *from, section part)
{
	uint8_t *lengths = to->lengths;
	uint8_t *lengths_end = lengths + part.count * TOPK_LENGTH_BYTES;
	uint64_t suffix_bytes = part.key_bytes;

	for (uint8_t *at = lengths; at < lengths_end; at += TOPK_LENGTH_BYTES)
	{
		uint32_t shared = read_number(from);

		topk_store_32(at, shared);
		suffix_bytes -= shared;
	}
	if (suffix_bytes > (size_t) (from->end - from->at))
		return false;

	const uint8_t *end = from->end;
	const uint8_t *suffix = from->end -= suffix_bytes;
	uint8_t *key = to->keys;
	size_t previous = 0;
	key_start start = {};

	for (uint8_t *at = lengths; at < lengths_end; at += TOPK_LENGTH_BYTES)
	{
		size_t shared = topk_load_32(at);
		uint64_t length = read_number(from);
		uint64_t rest = length - shared;

		if (TOPK_UNLIKELY(shared > previous || length < shared ||
						  rest > (size_t) (end - suffix)))
			return false;

		/*
		 * This is where the key would start if it were stored whole. It lies
		 * within the suffixes and never moves back, so room that has run out
		 * does not return. The frame has at least as much room left.
		 */
		const uint8_t *own = suffix - shared;
		bool has_room = (size_t) (end - own) >= SHORT_KEY_BYTES;

		if (has_room)
			update_start(&start, shared, own);
		if (TOPK_UNLIKELY(!has_room || shared > sizeof(start) ||
						  length > SHORT_KEY_BYTES))
		{
			memcpy(key, key - previous, shared);
			memcpy(key + shared, suffix, rest);
		}
		else
		{
			memcpy(key, &start, sizeof(start));
			memcpy(key + sizeof(start), own + sizeof(start),
				   SHORT_KEY_BYTES - sizeof(start));
		}
		topk_store_32(at, length);
		key += previous = length;
		suffix += rest;
	}
	to->lengths = lengths_end;
	to->keys = key;
	return suffix == end && from->at == from->end && !from->failed;
}

static bool
decode(writer *to, section part, const uint8_t *plain)
{
	reader from = reader_of((topk_bytes){plain, part.plain_bytes});

	if (to->header->count_bytes == TOPK_NARROW_COUNT_BYTES)
		decode_counts(to, &from, part.count, TOPK_NARROW_COUNT_BYTES);
	else
		decode_counts(to, &from, part.count, TOPK_WIDE_COUNT_BYTES);
	return decode_keys(to, &from, part);
}

static bool
expand(writer *to, section part, const uint8_t *stored)
{
	static ZSTD_DCtx *context = nullptr;

	if (part.stored_bytes == part.plain_bytes)
		return decode(to, part, stored);
	if (!context)
		context = ZSTD_createDCtx();
	TOPK_ASSERT(context);

	uint8_t *plain = topk_host_allocate(part.plain_bytes);
	bool is_sound =
		ZSTD_decompressDCtx(context, plain, part.plain_bytes, stored,
							part.stored_bytes) == part.plain_bytes &&
		decode(to, part, plain);

	topk_host_free(plain);
	topk_host_note_work(part.count);
	return is_sound;
}

static topk_status
expand_sections(const topk_packed *packed, size_t count, writer *to)
{
	reader directory = reader_of(packed->directory);
	size_t offset = packed->head_bytes;

	for (size_t i = 0; i < count; i++)
	{
		section part = read_section(&directory);
		const uint8_t *stored = packed->first_section;

		if (i > 0)
		{
			stored = packed->fetch(packed->source, offset,
								   part.stored_bytes + TOPK_PACKED_CHECK_BYTES);
			offset += part.stored_bytes + TOPK_PACKED_CHECK_BYTES;

			topk_status status =
				verify((topk_bytes){stored, part.stored_bytes});

			if (topk_failed(status))
				return status;
		}
		if (!expand(to, part, stored))
			return INCONSISTENT;
	}
	return topk_ok();
}

topk_status
topk_unpack(const topk_packed *packed, uint32_t wanted, topk_view *view)
{
	reader directory = reader_of(packed->directory);
	topk_header *header = &view->header;
	section taken = {};
	size_t sections = wanted < packed->header.size ? 0 : packed->sections;

	*header = packed->header;
	while (sections < packed->sections && taken.count < wanted)
	{
		section part = read_section(&directory);

		taken.count += part.count;
		taken.key_bytes += part.key_bytes;
		sections++;
	}
	if (wanted < packed->header.size)
		set_sizes(header, taken.count, taken.key_bytes);

	uint8_t *frame = topk_host_allocate_result(header->frame_bytes);
	writer to = {header, frame + TOPK_HEADER_BYTES,
				 frame + topk_lengths_offset(header),
				 frame + topk_keys_offset(header)};
	topk_status status = topk_view_start(view, frame);

	topk_header_write(frame, header);
	memcpy(frame + topk_kind_offset(header), packed->kind.data,
		   packed->kind.length);
	topk_store_32(frame + header->frame_bytes - TOPK_CRC_BYTES, 0);
	return topk_failed(status) ? status
							   : expand_sections(packed, sections, &to);
}
