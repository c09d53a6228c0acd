/*
 * The Space-Saving rule: Metwally, Agrawal and El Abbadi (2005). When all slots
 * are taken, a new key evicts a key of the smallest count, and that count
 * becomes the error. Of several such keys, we evict the one held longest.
 *
 * The candidates for eviction wait in a queue, each with a snapshot of its
 * count. A row that finds its key does not touch the queue. So a snapshot can
 * go stale, and we check it when it reaches the front.
 *
 * While every weight is 1, the queue is a list of the smallest counters, and a
 * sweep of the table refills it when it runs out. Each sweep finds a higher
 * minimum than the last, and the minimum is at most rows / slots. So a row
 * costs amortised O(1). With other weights the minimum can rise on every row,
 * so the queue becomes a heap, at O(log slots).
 */
#ifndef TOPK_SPACE_SAVING_H
#define TOPK_SPACE_SAVING_H

#include "sketch/rules/tally.h"

typedef struct topk_victim
{
	uint64_t count;
	uint32_t position;
} topk_victim;

typedef struct topk_victims
{
	uint32_t next; /* in the list; 0 in the heap */
	uint32_t end;
	bool is_heap;
	topk_victim queue[];
} topk_victims;

static inline size_t
topk_victims_bytes(uint32_t slots)
{
	return sizeof(topk_victims) + ((size_t) slots + 1) * sizeof(topk_victim);
}

/* The slow half of topk_take_victim(). */
extern uint32_t topk_search_victim(topk_tally *tally);

/*
 * Returns the position to evict. The caller must retire it and append one
 * counter with a higher count before it takes another.
 */
TOPK_INLINE uint32_t
topk_take_victim(topk_tally *tally)
{
	const topk_table *table = &tally->table;
	topk_victims *victims = tally->rule_state;

	/* With nothing retired, a compaction has moved what the queue points at. */
	if (table->retired > 0 && !victims->is_heap)
		while (victims->next < victims->end)
		{
			topk_victim victim = victims->queue[victims->next++];

			if (table->counters[victim.position].count == victim.count)
				return victim.position;
		}
	return topk_search_victim(tally);
}

TOPK_INLINE void
topk_space_saving_count(topk_tally *tally, topk_bytes key, uint32_t hash,
						uint64_t weight)
{
	topk_table *table = &tally->table;
	topk_probe probe;
	uint32_t position = topk_table_find(table, key, hash, &probe);

	if (position)
	{
		table->counters[position].count += weight;
		return;
	}
	if (topk_table_size(table) >= tally->capacity)
	{
		uint32_t victim = topk_take_victim(tally);

		topk_tally_raise_floor(tally, table->counters[victim].count);
		topk_table_retire(table, victim);
	}
	position = topk_table_append(table, key, probe, tally->floor + weight);
	if (table->baselines)
		table->baselines[position] = tally->floor;
}

#endif
