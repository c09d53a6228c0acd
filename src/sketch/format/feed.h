/*
 * Enters a frame's keys into a table, one at a time for the caller.
 *
 * It reads ahead and prefetches: in a table beyond the cache, each key would
 * otherwise wait in turn for its slot, its counter and its bytes.
 */
#ifndef TOPK_FEED_H
#define TOPK_FEED_H

#include "sketch/table/table.h"
#include "sketch/format/view.h"

typedef struct topk_feed
{
	topk_view view; /* its status says why the feed ended */
	topk_table *table;
	topk_hashing hashed_with;
	size_t next;
	size_t end;
	topk_entry entries[TOPK_MOST_PREFETCHES];
	uint32_t hashes[TOPK_MOST_PREFETCHES];
} topk_feed;

typedef struct topk_fed
{
	const topk_entry *entry;
	uint32_t position;
	bool added;
} topk_fed;

extern void topk_feed_open(topk_feed *feed, const topk_view *view,
						   topk_table *table);

/* The slow half of topk_feed_read(). */
extern bool topk_feed_refill(topk_feed *feed);

/* Gives the next entry and its hash, and leaves the table to the caller. */
TOPK_INLINE const topk_entry *
topk_feed_read(topk_feed *feed, uint32_t *hash)
{
	if (feed->next == feed->end && !topk_feed_refill(feed))
		return nullptr;

	size_t at = feed->next++;

	*hash = topk_table_rehash(feed->table, feed->entries[at].key,
							  feed->hashes[at], feed->hashed_with);
	return &feed->entries[at];
}

/* A key that the table lacks is appended with the given count. */
TOPK_INLINE bool
topk_feed_next(topk_feed *feed, uint64_t count, topk_fed *fed)
{
	uint32_t hash;

	fed->entry = topk_feed_read(feed, &hash);
	if (fed->entry)
		fed->position = topk_table_enter(feed->table, fed->entry->key, hash,
										 count, &fed->added);
	return fed->entry != nullptr;
}

#endif
