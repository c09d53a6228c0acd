/* Reading ahead in a frame. */
#include "sketch/format/feed.h"

void
topk_feed_open(topk_feed *feed, const topk_view *view, topk_table *table)
{
	feed->view = *view;
	feed->table = table;
	feed->next = 0;
	feed->end = 0;
	if (topk_table_size(table) == 0)
		topk_table_reserve(table, view->remaining, view->keys.length);
}

bool
topk_feed_refill(topk_feed *feed)
{
	topk_hashing hashing = feed->table->hashing;
	const uint8_t *secret = topk_hash_secret(hashing);
	topk_view view = feed->view;
	size_t count = 0;

	for (; count < TOPK_MOST_PREFETCHES &&
		   topk_view_next(&view, &feed->entries[count]);
		 count++)
		feed->hashes[count] = topk_hash_key(secret, feed->entries[count].key);
	topk_table_prefetch(feed->table, feed->hashes, count);
	feed->view = view;
	feed->hashed_with = hashing;
	feed->next = 0;
	feed->end = count;
	return count > 0;
}
