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
	uint8_t entry_bytes; /* the least that an entry adds to its key in a frame */
	bool weighted;		 /* whether any weight was not 1 */
} topk_sketch;

extern void topk_sketch_init(topk_sketch *sketch, topk_algorithm algorithm,
							 uint32_t capacity);
extern void topk_sketch_free(topk_sketch *sketch);

/* Unsorted and uncut. It borrows the keys until the sketch next changes. */
extern topk_draft topk_sketch_draft(const topk_sketch *sketch);

/* Frequent items: subtracts the median, which frees half of the table or more. */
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

TOPK_INLINE void
topk_sketch_raise_floor(topk_sketch *sketch, uint64_t floor)
{
	sketch->facts.error += floor - sketch->floor;
	sketch->floor = floor;
}

/* Space-Saving: the count of a smallest key becomes the error, and it goes. */
TOPK_INLINE void
topk_sketch_evict(topk_sketch *sketch)
{
	topk_table *table = &sketch->table;
	uint32_t victim = topk_victims_take(sketch->victims, table, sketch->weighted);

	topk_sketch_raise_floor(sketch, table->counters[victim].count);
	topk_table_retire(table, victim);
}

/*
 * Counts a weight above 0. The algorithm is the sketch's own, passed apart so
 * that a caller who knows it compiles to one rule alone.
 */
TOPK_INLINE topk_status
topk_sketch_add(topk_sketch *sketch, topk_algorithm algorithm, topk_bytes key,
				uint64_t weight)
{
	topk_table *table = &sketch->table;
	bool space_saving = algorithm == TOPK_SPACE_SAVING;
	topk_probe probe;

	if (TOPK_UNLIKELY(weight > TOPK_MAX_TOTAL - sketch->facts.total))
		return topk_status_of(TOPK_TOTAL_OVERFLOW);
	sketch->facts.total += weight;
	if (space_saving && weight != 1)
		sketch->weighted = true;

	uint32_t position = topk_table_find(table, key, &probe);

	if (position)
	{
		table->counters[position].count += weight;
		return topk_ok();
	}

	if (TOPK_UNLIKELY(key.length > TOPK_MAX_FRAME_BYTES))
		return topk_status_of(TOPK_TOO_LARGE);
	if (space_saving && topk_table_size(table) >= sketch->key_limit)
		topk_sketch_evict(sketch);
	position = topk_table_append(table, key, probe, sketch->floor + weight);
	if (space_saving)
		table->notes[position] = sketch->floor;
	else if (TOPK_UNLIKELY(table->used > sketch->key_limit))
		topk_sketch_purge(sketch);
	return topk_status_of(topk_sketch_too_large(sketch) ? TOPK_TOO_LARGE : TOPK_OK);
}

#endif
