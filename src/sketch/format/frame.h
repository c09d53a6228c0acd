/*
 * A frame is the bytes of a sketch. docs/formats.md draws its layout.
 *
 * There are two kinds of header, portable and extended, over one kind of body.
 * A sketch has exactly one encoding. Its frame is extended only if the portable
 * one cannot hold it, and counts take 8 bytes only if one of them needs it.
 *
 * Most frames are read or packed and never seen by anyone. So the core leaves
 * the checksum at 0, and whoever lets a frame's bytes out "seals" it first.
 */
#ifndef TOPK_FRAME_H
#define TOPK_FRAME_H

#include "sketch/model.h"
#include "sketch/base/status.h"

constexpr int TOPK_HEADER_BYTES = 48;
constexpr int TOPK_LENGTH_BYTES = 4;
constexpr int TOPK_CRC_BYTES = 4;
constexpr int TOPK_EMPTY_FRAME_BYTES = TOPK_HEADER_BYTES + TOPK_CRC_BYTES;
constexpr int TOPK_NARROW_COUNT_BYTES = 4;
constexpr int TOPK_WIDE_COUNT_BYTES = 8;

/* Written in hex, this much still fits in a row of a dump. Tests lower it. */
#ifndef TOPK_MAX_FRAME_MB
#define TOPK_MAX_FRAME_MB 500
#endif
constexpr size_t TOPK_MAX_FRAME_BYTES = (size_t) TOPK_MAX_FRAME_MB << 20;

/*
 * While a sketch is at work, keys that it will cut may take it up to this size.
 * With no such slack, one that is near the limit would be cut on every row.
 */
constexpr size_t TOPK_MAX_TABLE_BYTES = 2 * TOPK_MAX_FRAME_BYTES;

typedef struct topk_header
{
	topk_facts facts;
	uint32_t size; /* entries */
	uint32_t kind_bytes;
	uint8_t count_bytes;
	bool portable;
	size_t frame_bytes;
} topk_header;

/* What one entry takes in the column of counts. */
static inline size_t
topk_entry_count_bytes(topk_algorithm algorithm, size_t count_bytes)
{
	return algorithm == TOPK_SPACE_SAVING ? 2 * count_bytes : count_bytes;
}

/* What one entry takes in a frame, apart from the bytes of its key. */
static inline size_t
topk_entry_bytes(topk_algorithm algorithm, size_t count_bytes)
{
	return topk_entry_count_bytes(algorithm, count_bytes) + TOPK_LENGTH_BYTES;
}

static inline size_t
topk_lengths_offset(const topk_header *header)
{
	return TOPK_HEADER_BYTES +
		   header->size * topk_entry_count_bytes(header->facts.algorithm,
												 header->count_bytes);
}

static inline size_t
topk_keys_offset(const topk_header *header)
{
	return topk_lengths_offset(header) +
		   (size_t) header->size * TOPK_LENGTH_BYTES;
}

static inline size_t
topk_kind_offset(const topk_header *header)
{
	return header->frame_bytes - TOPK_CRC_BYTES - header->kind_bytes;
}

/* Returns the place after it. */
TOPK_INLINE uint8_t *
topk_store_count(uint8_t *at, uint64_t count, size_t count_bytes)
{
	if (count_bytes == TOPK_NARROW_COUNT_BYTES)
		topk_store_32(at, (uint32_t) count);
	else
		topk_store_64(at, count);
	return at + count_bytes;
}

/* Whether some bytes start as a frame does, and so are not packed. */
extern bool topk_starts_as_frame(topk_bytes start);

/* Sets count_bytes and portable, given the largest lower bound. */
extern void topk_header_choose_encoding(topk_header *header, uint64_t largest);

/*
 * Checks all that the header alone can show. It reads no further than the
 * header, and reads nothing from a frame that is too short to have one.
 */
extern topk_status topk_header_read(topk_header *header, const uint8_t *frame,
									size_t frame_bytes);

/* The header of the frame that would hold these entries. */
extern topk_header topk_header_for(const topk_facts *facts, topk_bytes kind,
								   const topk_entry *entries, uint32_t size);

extern void topk_header_write(uint8_t *frame, const topk_header *header);
extern void topk_frame_write(uint8_t *frame, const topk_header *header,
							 topk_bytes kind, const topk_entry *entries);

/* What the frame's last four bytes should hold. */
extern uint32_t topk_frame_checksum(topk_bytes frame);

/* Writes the checksum into a frame that the core has made, and returns that. */
extern topk_bytes topk_frame_seal(topk_bytes frame);

#endif
