/* The counter table as a map from keys to their bounds. */
#include "sketch/index.h"

#include "sketch/format/feed.h"

topk_status
topk_index_build(topk_index *index, const topk_view *view)
{
	const topk_facts *facts = &view->header.facts;
	topk_feed feed;
	topk_fed fed;

	topk_table_init(&index->table, TOPK_HASH_FAST);
	index->ranges =
		topk_host_allocate(((size_t) view->remaining + 1) * sizeof(topk_range));
	index->ranges[0] = topk_range_of(facts, nullptr);
	topk_feed_open(&feed, view, &index->table);
	while (topk_feed_next(&feed, 1, &fed))
		index->ranges[fed.position] = topk_range_of(facts, fed.entry);
	return feed.view.status;
}

topk_range
topk_index_bounds(const topk_index *index, topk_bytes key)
{
	const topk_table *table = &index->table;
	topk_probe probe;

	return index->ranges[topk_table_find(table, key,
										 topk_table_hash(table, key), &probe)];
}
