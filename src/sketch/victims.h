/*
 * Space-Saving's choice of the key to evict: of those with the smallest count,
 * the one that has been held longest.
 *
 * A hit only raises a counter and never touches this queue, so its snapshots
 * go stale and are checked when they reach the front.
 *
 * While every weight is 1 the queue is a list of the smallest counters, swept
 * up again when it runs out. Each sweep finds a higher minimum, and the
 * minimum is at most rows / slots, so an add costs amortised O(1). Other
 * weights void that argument, and the queue becomes a heap: O(log slots).
 */
#ifndef TOPK_VICTIMS_H
#define TOPK_VICTIMS_H

#include "table.h"

typedef struct topk_victim
{
	uint64_t count;
	uint32_t position;
} topk_victim;

typedef struct topk_victims
{
	topk_victim *queue;
	uint32_t room;
	uint32_t next; /* in the list; 0 in the heap */
	uint32_t end;
	bool is_heap;
} topk_victims;

extern topk_victims *topk_victims_create(void);
extern void topk_victims_free(topk_victims *victims);

/* The slow half of topk_victims_take(). */
extern uint32_t topk_victims_search(topk_victims *victims,
									const topk_table *table, bool weighted);

/*
 * Returns the position to evict. The caller must retire it and append one
 * counter with a higher count before it takes another.
 */
TOPK_INLINE uint32_t
topk_victims_take(topk_victims *victims, const topk_table *table, bool weighted)
{
	/* With nothing retired, a compaction has moved what the queue points at. */
	if (table->retired > 0 && !victims->is_heap)
		while (victims->next < victims->end)
		{
			topk_victim victim = victims->queue[victims->next++];

			if (table->counters[victim.position].count == victim.count)
				return victim.position;
		}
	return topk_victims_search(victims, table, weighted);
}

#endif
