/*
 * Counting rows into a sketch, singly or in batches. Both give the same sketch.
 *
 * Counting a row is a chain of dependent loads (slot, counter, key) that ends
 * in a branch, held or not, which no processor can predict. Between two rows
 * lies too much executor for it to overlap the chains. A batch takes all of
 * its rows through each step together, and parts the hits from the rest
 * without a branch.
 */
#ifndef TOPK_COUNT_H
#define TOPK_COUNT_H

#include "sketch.h"

/* Sized so that a batch and its sketch fill a block of 4 kB. */
#define TOPK_BATCH_ROWS 64
#define TOPK_BATCH_KEY_BYTES 2920

typedef struct topk_batch
{
	uint32_t size;
	/* Laid out as in a table, with weights for counts. */
	topk_counter rows[1 + TOPK_BATCH_ROWS];
	uint8_t keys[TOPK_BATCH_KEY_BYTES];
} topk_batch;

/* Weights are from 1 to TOPK_MAX_TOTAL. */
extern topk_status topk_count_one(topk_sketch *sketch, topk_bytes key,
								  uint64_t weight);
extern topk_status topk_batch_add(topk_batch *batch, topk_sketch *sketch,
								  topk_bytes key, uint64_t weight);

/* Must come before any other use of the sketch. */
extern topk_status topk_batch_flush(topk_batch *batch, topk_sketch *sketch);

static inline void
topk_batch_init(topk_batch *batch)
{
	batch->size = 0;
	batch->rows[0].key_end = 0;
}

TOPK_INLINE bool
topk_batch_has_room(const topk_batch *batch, topk_bytes key)
{
	return batch->size < TOPK_BATCH_ROWS &&
		   batch->rows[batch->size].key_end + key.length <=
			   TOPK_BATCH_KEY_BYTES;
}

/* topk_batch_add() for a batch that has room. */
TOPK_INLINE void
topk_batch_push(topk_batch *batch, const topk_sketch *sketch, topk_bytes key,
				uint64_t weight)
{
	topk_counter *row = &batch->rows[++batch->size];
	uint32_t start = row[-1].key_end;

	row->count = weight;
	row->key_end = start + (uint32_t) key.length;
	row->hash = topk_table_hash(&sketch->table, key);
	topk_bytes_copy(batch->keys + start, key);
}

#endif
