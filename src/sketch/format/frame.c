/* Reading a frame's header, and writing a whole frame. */
#include "sketch/format/frame.h"

#include <zlib.h>

enum
{
	AT_VERSION = 4,
	AT_TYPE = 5,
	AT_COUNT_BYTES = 6,
	AT_ZERO_BYTE = 7,
	AT_BODY_BYTES = 8,
	AT_KIND_BYTES = 12,
	AT_CAPACITY = 16,
	AT_SIZE = 20,
	AT_ERROR = 24,
	AT_TOTAL = 32,
	AT_ZERO_64 = 40
};

constexpr int MAGIC_BYTES = 4;
constexpr int OUTSIDE_BODY_BYTES = 20;
constexpr int PORTABLE_VERSION = 5;
constexpr int PORTABLE_TYPE = 9;
constexpr int EXTENDED_VERSION = 1;
constexpr int EXTENDED_VERSION_WITH_KIND = 2;
constexpr uint64_t PORTABLE_MAX_TOTAL = ((uint64_t) 1 << 53) - 1;

static const uint8_t portable_magic[MAGIC_BYTES] = {'D', 'S', 'T', 'L'};
static const uint8_t extended_magic[MAGIC_BYTES] = {'T', 'O', 'P', 'K'};

typedef union float_bits
{
	double number;
	uint64_t bits;
} float_bits;

static uint64_t
encode_amount(uint64_t amount, bool portable)
{
	return portable ? (float_bits){.number = (double) amount}.bits : amount;
}

static bool
decode_amount(uint64_t bits, bool portable, uint64_t *amount)
{
	double number = (float_bits){.bits = bits}.number;

	if (portable && !(number >= 0 && number <= (double) PORTABLE_MAX_TOTAL))
		return false;
	*amount = portable ? (uint64_t) number : bits;

	/* Going back to the bits catches fractions and -0. */
	return *amount <= TOPK_MAX_TOTAL &&
		   encode_amount(*amount, portable) == bits;
}

static topk_status
read_portable_fields(topk_header *header, const uint8_t *frame)
{
	if (frame[AT_VERSION] != PORTABLE_VERSION)
		return topk_malformed("portable frame version is not 5");
	if (frame[AT_TYPE] != PORTABLE_TYPE)
		return topk_malformed("portable frame type is not 9");
	if (frame[AT_COUNT_BYTES] != 0)
		return topk_malformed("flags are not zero");
	header->facts.algorithm = TOPK_FREQUENT_ITEMS;
	header->count_bytes = TOPK_NARROW_COUNT_BYTES;
	header->portable = true;
	return topk_ok();
}

static topk_status
read_extended_fields(topk_header *header, const uint8_t *frame)
{
	if (frame[AT_VERSION] == EXTENDED_VERSION_WITH_KIND)
	{
		header->kind_bytes = topk_load_32(frame + AT_KIND_BYTES);
		if (header->kind_bytes == 0)
			return topk_malformed("frame of version 2 has no kind of key");
	}
	else if (frame[AT_VERSION] != EXTENDED_VERSION)
		return topk_malformed("extended frame version is not 1 or 2");
	if (frame[AT_TYPE] > TOPK_SPACE_SAVING)
		return topk_malformed("algorithm is unknown");
	if (frame[AT_COUNT_BYTES] != TOPK_NARROW_COUNT_BYTES &&
		frame[AT_COUNT_BYTES] != TOPK_WIDE_COUNT_BYTES)
		return topk_malformed("counts are not 4 or 8 bytes wide");
	header->facts.algorithm = frame[AT_TYPE];
	header->count_bytes = frame[AT_COUNT_BYTES];
	header->portable = false;
	return topk_ok();
}

static topk_status
read_shared_fields(topk_header *header, const uint8_t *frame)
{
	topk_facts *facts = &header->facts;
	size_t entry_bytes =
		topk_entry_bytes(facts->algorithm, header->count_bytes);

	facts->capacity = topk_load_32(frame + AT_CAPACITY);
	header->size = topk_load_32(frame + AT_SIZE);
	if (frame[AT_ZERO_BYTE] != 0 ||
		topk_load_32(frame + AT_KIND_BYTES) != header->kind_bytes ||
		topk_load_64(frame + AT_ZERO_64) != 0)
		return topk_malformed("reserved bytes are not zero");
	if (topk_load_32(frame + AT_BODY_BYTES) !=
		header->frame_bytes - OUTSIDE_BODY_BYTES)
		return topk_malformed("length differs from the one in the header");
	if (!topk_capacity_valid(facts->algorithm, facts->capacity))
		return topk_malformed("capacity is not one that the algorithm has");
	if ((uint64_t) header->size * entry_bytes + header->kind_bytes >
		header->frame_bytes - TOPK_EMPTY_FRAME_BYTES)
		return topk_malformed("entries run past the end");
	if (!decode_amount(topk_load_64(frame + AT_ERROR), header->portable,
					   &facts->error))
		return topk_malformed("error is not a whole number in range");
	if (!decode_amount(topk_load_64(frame + AT_TOTAL), header->portable,
					   &facts->total))
		return topk_malformed("total is not a whole number in range");
	return topk_ok();
}

bool
topk_starts_as_frame(topk_bytes start)
{
	return start.length >= MAGIC_BYTES &&
		   (memcmp(start.data, portable_magic, MAGIC_BYTES) == 0 ||
			memcmp(start.data, extended_magic, MAGIC_BYTES) == 0);
}

topk_status
topk_header_read(topk_header *header, const uint8_t *frame, size_t frame_bytes)
{
	topk_status status = topk_malformed("magic number is unknown");

	*header = (topk_header){.frame_bytes = frame_bytes};
	if (frame_bytes < TOPK_EMPTY_FRAME_BYTES)
		return topk_malformed("length is below the 52 bytes of an empty frame");
	if (memcmp(frame, portable_magic, MAGIC_BYTES) == 0)
		status = read_portable_fields(header, frame);
	else if (memcmp(frame, extended_magic, MAGIC_BYTES) == 0)
		status = read_extended_fields(header, frame);
	return topk_failed(status) ? status : read_shared_fields(header, frame);
}

void
topk_header_choose_encoding(topk_header *header, uint64_t largest)
{
	bool narrow = largest <= UINT32_MAX;

	header->count_bytes =
		narrow ? TOPK_NARROW_COUNT_BYTES : TOPK_WIDE_COUNT_BYTES;
	header->portable = narrow && header->kind_bytes == 0 &&
					   header->facts.algorithm == TOPK_FREQUENT_ITEMS &&
					   header->facts.total <= PORTABLE_MAX_TOTAL;
}

topk_header
topk_header_for(const topk_facts *facts, topk_bytes kind,
				const topk_entry *entries, uint32_t size)
{
	topk_header header = {
		.facts = *facts, .size = size, .kind_bytes = kind.length};
	uint64_t largest = 0;
	size_t key_bytes = 0;

	for (uint32_t i = 0; i < size; i++)
	{
		largest = topk_max(largest, entries[i].lower);
		key_bytes += entries[i].key.length;
	}
	topk_header_choose_encoding(&header, largest);
	header.frame_bytes =
		topk_keys_offset(&header) + key_bytes + kind.length + TOPK_CRC_BYTES;
	return header;
}

void
topk_header_write(uint8_t *frame, const topk_header *header)
{
	const topk_facts *facts = &header->facts;
	bool portable = header->portable;

	memset(frame, 0, TOPK_HEADER_BYTES);
	memcpy(frame, portable ? portable_magic : extended_magic, MAGIC_BYTES);
	frame[AT_VERSION] = portable				 ? PORTABLE_VERSION
						: header->kind_bytes > 0 ? EXTENDED_VERSION_WITH_KIND
												 : EXTENDED_VERSION;
	frame[AT_TYPE] = portable ? PORTABLE_TYPE : facts->algorithm;
	frame[AT_COUNT_BYTES] = portable ? 0 : header->count_bytes;
	topk_store_32(frame + AT_BODY_BYTES,
				  header->frame_bytes - OUTSIDE_BODY_BYTES);
	topk_store_32(frame + AT_KIND_BYTES, header->kind_bytes);
	topk_store_32(frame + AT_CAPACITY, facts->capacity);
	topk_store_32(frame + AT_SIZE, header->size);
	topk_store_64(frame + AT_ERROR, encode_amount(facts->error, portable));
	topk_store_64(frame + AT_TOTAL, encode_amount(facts->total, portable));
}

void
topk_frame_write(uint8_t *frame, const topk_header *header, topk_bytes kind,
				 const topk_entry *entries)
{
	uint8_t *counts = frame + TOPK_HEADER_BYTES;
	uint8_t *lengths = frame + topk_lengths_offset(header);
	uint8_t *keys = frame + topk_keys_offset(header);
	size_t count_bytes = header->count_bytes;
	bool with_lower = header->facts.algorithm == TOPK_SPACE_SAVING;

	topk_header_write(frame, header);
	for (size_t i = 0, size = header->size; i < size; i++)
	{
		topk_entry entry = entries[i];

		counts = topk_store_count(counts, entry.excess, count_bytes);
		if (with_lower)
			counts = topk_store_count(counts, entry.lower, count_bytes);
		topk_store_32(lengths + i * TOPK_LENGTH_BYTES, entry.key.length);
		topk_bytes_copy(keys, entry.key);
		keys += entry.key.length;
		topk_pace(i);
	}
	memcpy(keys, kind.data, kind.length);
	topk_store_32(keys + kind.length, 0);
}

uint32_t
topk_frame_checksum(topk_bytes frame)
{
	return crc32_z(0, frame.data, frame.length - TOPK_CRC_BYTES);
}

topk_bytes
topk_frame_seal(topk_bytes frame)
{
	topk_store_32((uint8_t *) frame.data + frame.length - TOPK_CRC_BYTES,
				  topk_frame_checksum(frame));
	return frame;
}
