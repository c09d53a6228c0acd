/* Reading ahead in a frame. */
#include "feed.h"

/* Past this, a table outgrows a typical second-level cache. */
#define CACHED_COUNTERS 16384

void
topk_feed_open(topk_feed *feed, const topk_view *view, topk_table *table)
{
	feed->view = *view;
	feed->table = table;
	feed->next = 0;
	feed->end = 0;
	if (table->used == 0)
		topk_table_reserve(table, view->remaining, view->keys.length);
}

/* Inlined, or GCC would drop the call as having no effect. */
TOPK_INLINE void
prefetch_occupants(const topk_table *table, const uint32_t *hashes,
				   size_t count)
{
	const topk_counter *before[TOPK_FEED_AHEAD];
	size_t likely = 0;

	for (size_t i = 0; i < count; i++)
	{
		uint32_t position = topk_table_first_candidate(table, hashes[i]);

		before[likely] = &table->counters[position - (position > 0)];
		likely += position > 0;
	}
	for (size_t i = 0; i < likely; i++)
	{
		__builtin_prefetch(table->keys + before[i][0].key_end);
		__builtin_prefetch(table->keys + before[i][1].key_end);
	}
}

bool
topk_feed_refill(topk_feed *feed)
{
	const topk_table table = *feed->table;
	topk_view view = feed->view;
	size_t count = 0;

	for (; count < TOPK_FEED_AHEAD &&
		   topk_view_next(&view, &feed->entries[count]);
		 count++)
	{
		uint32_t hash = topk_table_hash(&table, feed->entries[count].key);

		feed->hashes[count] = hash;
		__builtin_prefetch(&table.index[hash & table.mask]);
	}
	if (table.used > CACHED_COUNTERS)
		prefetch_occupants(&table, feed->hashes, count);
	feed->view = view;
	feed->hashed_with = table.fast_secret;
	feed->next = 0;
	feed->end = count;
	return count > 0;
}
