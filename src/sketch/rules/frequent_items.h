/*
 * The frequent-items rule: Misra and Gries (1982), with the purge of Anderson
 * et al. (2017). Every key is let in. When there is one too many, the tally is
 * cut by the median excess, which drops at least half of them.
 *
 * The median is exact, not sampled, so the result depends only on the rows and
 * their order. That gives us the same bytes as distillate's TopK.
 */
#ifndef TOPK_FREQUENT_ITEMS_H
#define TOPK_FREQUENT_ITEMS_H

#include "sketch/rules/cut.h"

static inline void
topk_frequent_items_purge(topk_tally *tally)
{
	topk_cut_tally_by(tally, topk_excess_at_rank(tally, tally->table.used / 2),
					  0);
}

TOPK_INLINE void
topk_frequent_items_count(topk_tally *tally, topk_bytes key, uint32_t hash,
						  uint64_t weight)
{
	topk_table *table = &tally->table;
	bool added;
	uint32_t position =
		topk_table_enter(table, key, hash, tally->floor + weight, &added);

	if (!added)
		table->counters[position].count += weight;
	else if (TOPK_UNLIKELY(position > topk_tally_key_limit(tally)))
		topk_frequent_items_purge(tally);
}

#endif
