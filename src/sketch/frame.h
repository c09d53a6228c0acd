/*
 * The bytes of a sketch. Two headers share one body; all is little-endian.
 *
 *		at	portable					extended
 *		 0	"DSTL"						"TOPK"
 *		 4	version, 5					version, 1
 *		 5	type, 9						algorithm
 *		 6	zero						bytes in a count, 4 or 8
 *		 7								zero
 *		 8				u32 length of the frame, less 20
 *		12				u32 zero
 *		16				u32 capacity
 *		20				u32 entries
 *		24	f64 error					u64 error
 *		32	f64 total					u64 total
 *		40				u64 zero
 *		48				each stored count (Space-Saving: then its lower bound)
 *						each key's u32 length
 *						the keys, end to end
 *						u32 CRC-32 of all that came before
 *
 * A sketch has one encoding: portable where it fits, with the narrowest counts.
 */
#ifndef TOPK_FRAME_H
#define TOPK_FRAME_H

#include "model.h"
#include "status.h"

#define TOPK_HEADER_BYTES 48
#define TOPK_LENGTH_BYTES 4
#define TOPK_CRC_BYTES 4
#define TOPK_EMPTY_FRAME_BYTES (TOPK_HEADER_BYTES + TOPK_CRC_BYTES)
#define TOPK_NARROW_COUNT_BYTES 4
#define TOPK_WIDE_COUNT_BYTES 8

/* Twice this, in hex, still fits in one row of a dump. */
#define TOPK_MAX_FRAME_MB 500
#define TOPK_MAX_FRAME_BYTES ((size_t) TOPK_MAX_FRAME_MB << 20)

typedef struct topk_header
{
	topk_facts facts;
	uint32_t size; /* entries */
	uint8_t count_bytes;
	bool portable;
	size_t frame_bytes;
} topk_header;

/* What one entry takes in the column of counts. */
static inline size_t
topk_count_stride(topk_algorithm algorithm, size_t count_bytes)
{
	return algorithm == TOPK_SPACE_SAVING ? 2 * count_bytes : count_bytes;
}

static inline size_t
topk_lengths_offset(const topk_header *header)
{
	return TOPK_HEADER_BYTES +
		   header->size *
			   topk_count_stride(header->facts.algorithm, header->count_bytes);
}

static inline size_t
topk_keys_offset(const topk_header *header)
{
	return topk_lengths_offset(header) +
		   (size_t) header->size * TOPK_LENGTH_BYTES;
}

/* Sets count_bytes and portable from the facts and the largest lower bound. */
extern void topk_header_choose_encoding(topk_header *header, uint64_t largest);

/*
 * Checks all that the header alone can show. Reads no further than the header,
 * and not at all from a frame too short to have one.
 */
extern topk_status topk_header_read(topk_header *header, const uint8_t *frame,
									size_t frame_bytes);

/* The header of the frame that would hold these entries. */
extern topk_header topk_header_for(const topk_facts *facts,
								   const topk_entry *entries, uint32_t size);

extern void topk_frame_write(uint8_t *frame, const topk_header *header,
							 const topk_entry *entries);

/* What the frame's last four bytes should hold. */
extern uint32_t topk_frame_checksum(topk_bytes frame);

#endif
