/*
 * The packed form of a frame, which is what a table stores. docs/formats.md
 * draws its layout.
 *
 * Its entries are cut into sections, each compressed and checksummed on its
 * own. The first is short and is part of the head, so that the facts and a top
 * 10 come from the start of the value.
 *
 * Packed bytes can differ with the compressor's version. They are never shown,
 * compared or hashed: the frame is.
 */
#ifndef TOPK_PACKED_H
#define TOPK_PACKED_H

#include "sketch/format/view.h"

/* The high half of the first byte is the version. No frame starts with it. */
constexpr int TOPK_PACKED_VERSION = 0xA0;

/* The low half. */
constexpr int TOPK_PACKED_SPACE_SAVING = 1;
constexpr int TOPK_PACKED_WIDE = 2;
constexpr int TOPK_PACKED_HAS_ERROR = 4;
constexpr int TOPK_PACKED_HAS_KIND = 8;

constexpr int TOPK_PACKED_CHECK_BYTES = 4;
constexpr int TOPK_LONGEST_VARINT = 10;

/* The most that an entry takes before compression, apart from its key. */
constexpr size_t TOPK_MOST_NUMBER_BYTES = 4 * (size_t) TOPK_LONGEST_VARINT;

/* A packed value whose head has been checked. */
typedef struct topk_packed
{
	topk_header header; /* of its frame */
	topk_bytes kind;

	/* The rest is private. */
	topk_bytes directory;
	size_t sections;
	const uint8_t *first_section;
	size_t head_bytes;
	topk_fetch fetch;
	void *source;
} topk_packed;

/*
 * Takes a valid frame, sealed or not. The result is from topk_host_allocate().
 */
extern topk_bytes topk_pack(topk_bytes frame);

/* Fetches only the head. */
extern topk_status topk_packed_open(topk_packed *packed, size_t bytes,
									topk_fetch fetch, void *source);

/*
 * Opens a new frame of the first entries: at least as many as are wanted, or
 * else all. It is not sealed, and is from topk_host_allocate_result() even
 * after a failure.
 */
extern topk_status topk_unpack(const topk_packed *packed, uint32_t wanted,
							   topk_view *view);

extern uint32_t topk_packed_checksum(topk_bytes bytes);

/* Lower bounds are stored only where they can differ from the excesses. */
static inline bool
topk_packs_gaps(const topk_facts *facts)
{
	return facts->algorithm == TOPK_SPACE_SAVING && facts->error > 0;
}

#endif
