/*
 * Counting rows into a tally, singly or in batches. Both give the same tally.
 *
 * Counting a row is a chain of dependent loads: the slot, the counter, the key.
 * It ends in a branch, on whether the key is held, that no processor can
 * predict. A batch takes all of its rows through each step together, so the
 * loads overlap, and it picks out the held keys without a branch.
 */
#ifndef TOPK_BATCH_H
#define TOPK_BATCH_H

#include "sketch/rules/tally.h"

/* Sized so that a batch fills a block of 4 kB. */
constexpr int TOPK_BATCH_ROWS = 64;
constexpr int TOPK_BATCH_KEY_BYTES = 2536;

typedef struct topk_row
{
	const uint8_t *key;
	uint32_t key_length;
	uint32_t hash;	 /* the core fills this in */
	uint64_t weight; /* from 1 to TOPK_MAX_TOTAL */
} topk_row;

/* Rows that wait to be counted, with copies of their keys. */
typedef struct topk_batch
{
	const uint8_t *secret;
	uint32_t size;
	uint32_t key_bytes;
	topk_row rows[TOPK_BATCH_ROWS];
	uint8_t keys[TOPK_BATCH_KEY_BYTES + TOPK_COPY_PADDING];
} topk_batch;

extern topk_status topk_tally_add(topk_tally *tally, topk_bytes key,
								  uint64_t weight);

/* See topk_builder_add_many(). */
extern topk_status topk_tally_add_many(topk_tally *tally, topk_row *rows,
									   size_t count, topk_bytes ahead);

/* The batch lives as long as the tally's table. */
extern topk_batch *topk_batch_create(topk_tally *tally);

/* Counts the rows that wait. It must come before any other use of the tally. */
extern topk_status topk_batch_flush(topk_batch *batch, topk_tally *tally);

typedef void (*topk_row_taker)(void *context, topk_bytes key, uint64_t weight);

/* Passes the rows that wait to a function, in their order. */
extern void topk_batch_for_each(const topk_batch *batch, topk_row_taker take,
								void *context);

static inline bool
topk_batch_is_empty(const topk_batch *batch)
{
	return batch->size == 0;
}

/* Returns false if the batch has no room for the row. */
TOPK_INLINE bool
topk_batch_push(topk_batch *batch, topk_bytes key, uint64_t weight)
{
	if (TOPK_UNLIKELY(batch->size == TOPK_BATCH_ROWS ||
					  batch->key_bytes + key.length > TOPK_BATCH_KEY_BYTES))
		return false;

	uint8_t *copy = batch->keys + batch->key_bytes;

	batch->key_bytes += key.length;
	batch->rows[batch->size++] = (topk_row) {
		copy, key.length, topk_hash_key(batch->secret, key), weight};
	topk_bytes_copy_padded(copy, key);
	return true;
}

#endif
