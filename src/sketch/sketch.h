/*
 * A sketch at work: the counter table under one of two eviction rules.
 *
 * Frequent items (Misra and Gries, with the purge of Anderson et al.) lets the
 * table overfill by one key, then subtracts the median from all. Space-Saving
 * (Metwally et al.) evicts one smallest key for each newcomer.
 *
 * Both take an amount off every stored count. So that this costs nothing, a
 * counter holds stored + floor, and the floor is raised instead. A
 * Space-Saving counter's note is its count less its lower bound, modulo 2^64,
 * which a hit leaves as it is.
 */
#ifndef TOPK_SKETCH_H
#define TOPK_SKETCH_H

#include "draft.h"
#include "victims.h"

typedef struct topk_sketch
{
	topk_table table;
	topk_facts facts;
	uint64_t floor;
	topk_victims *victims; /* NULL for frequent items */
	uint32_t key_limit;
	uint8_t entry_bytes; /* the least that a frame adds to each key */
	bool weighted;		 /* whether any weight was not 1 */
} topk_sketch;

extern void topk_sketch_init(topk_sketch *sketch, topk_algorithm algorithm,
							 uint32_t capacity);
extern void topk_sketch_free(topk_sketch *sketch);

/* Unsorted and uncut. It borrows the keys until the sketch next changes. */
extern topk_draft topk_sketch_draft(const topk_sketch *sketch);

/* Frequent items: subtracts the median, which frees at least half. */
extern void topk_sketch_purge(topk_sketch *sketch);

/* Subtracts the least that leaves no more than `kept` keys. */
extern void topk_sketch_cut(topk_sketch *sketch, uint32_t kept);

TOPK_INLINE bool
topk_sketch_too_large(const topk_sketch *sketch)
{
	const topk_table *table = &sketch->table;

	return (size_t) topk_table_size(table) * sketch->entry_bytes +
			   topk_table_key_bytes(table) >
		   TOPK_MAX_FRAME_BYTES - TOPK_EMPTY_FRAME_BYTES;
}

TOPK_INLINE topk_status
topk_sketch_check_size(const topk_sketch *sketch)
{
	return topk_status_of(topk_sketch_too_large(sketch) ? TOPK_TOO_LARGE
														: TOPK_OK);
}

TOPK_INLINE void
topk_sketch_raise_floor(topk_sketch *sketch, uint64_t floor)
{
	sketch->facts.error += floor - sketch->floor;
	sketch->floor = floor;
}

#endif
