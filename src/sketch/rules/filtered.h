/*
 * The filtered rule, which is the default. It spends memory while it counts,
 * and is cut to a small Space-Saving sketch when it is finished.
 *
 * It works like frequent items on a table of at least three times the slots,
 * with a filter in front. A key that is not held gets in only if its row would
 * take its bucket above the error. Its upper bound then starts from the
 * bucket, and its lower bound from 0. Most rows of rare keys end in the filter,
 * so purges are rare and the error stays small.
 *
 * A bucket never counts for more than the error, so a row adds at most its
 * weight to the excesses. The invariant therefore holds whatever the hash does.
 * Keys crafted to share a bucket only bring the error back to that of no
 * filter.
 *
 * The result does depend on the hash, so this rule uses the fixed one.
 */
#ifndef TOPK_FILTERED_H
#define TOPK_FILTERED_H

#include "sketch/rules/filter.h"
#include "sketch/rules/tally.h"

/* The table has room for its keys if they average no more than this. */
constexpr int TOPK_LONG_KEY_BYTES = 2048;

/*
 * Lets in a key that the probe did not find. A row's lower bound is its weight.
 */
extern void topk_filtered_admit(topk_tally *tally, topk_bytes key,
								topk_probe probe, uint64_t weight,
								uint64_t lower);

/* Cuts by the least amount that leaves `kept` keys, and tells the filter. */
extern void topk_filtered_purge(topk_tally *tally, uint32_t kept);

/* Purges for as long as the table is full. */
extern void topk_filtered_make_room(topk_tally *tally);

/* The most keys that it holds while it counts. */
TOPK_INLINE uint32_t
topk_filtered_key_limit(const topk_tally *tally)
{
	return topk_max(3072, 3 * tally->capacity);
}

/*
 * Whether some more keys would make a purge due. Long keys fill the table
 * sooner, though not before it has twice the slots, unless they are huge.
 */
TOPK_INLINE bool
topk_filtered_is_full(const topk_tally *tally, size_t keys, size_t bytes)
{
	size_t limit = topk_filtered_key_limit(tally);
	size_t size = topk_tally_size(tally) + keys;

	bytes = topk_tally_frame_bytes(tally, keys, bytes);
	return size > limit ||
		   (size > 2 * (size_t) tally->capacity &&
			bytes > limit * TOPK_LONG_KEY_BYTES) ||
		   (size > tally->capacity && bytes > TOPK_MAX_TABLE_BYTES);
}

/* The filter's hash is the table's, unless that has moved to SipHash. */
TOPK_INLINE uint32_t
topk_filtered_hash(const topk_table *table, topk_bytes key, uint32_t table_hash)
{
	return TOPK_UNLIKELY(table->hashing != TOPK_HASH_FIXED)
			   ? topk_hash_slowly(TOPK_HASH_FIXED, key)
			   : table_hash;
}

/* Whether the filter takes the weight of a key that the probe did not find. */
TOPK_INLINE bool
topk_filtered_absorbs(topk_tally *tally, topk_bytes key, topk_probe probe,
					  uint64_t weight)
{
	topk_table *table = &tally->table;

	if (!tally->rule_state ||
		!topk_filter_absorb(tally->rule_state,
							topk_filtered_hash(table, key, probe.hash), weight,
							topk_tally_own_error(tally)))
		return false;
	if (TOPK_UNLIKELY(topk_probe_is_suspect(table, probe)))
		topk_table_harden(table);
	return true;
}

TOPK_INLINE void
topk_filtered_count(topk_tally *tally, topk_bytes key, uint32_t hash,
					uint64_t weight)
{
	topk_probe probe;
	uint32_t position = topk_table_find(&tally->table, key, hash, &probe);

	if (position)
		tally->table.counters[position].count += weight;
	else if (!topk_filtered_absorbs(tally, key, probe, weight))
	{
		topk_filtered_admit(tally, key, probe, weight, weight);
		if (TOPK_UNLIKELY(topk_filtered_is_full(tally, 0, 0)))
			topk_filtered_make_room(tally);
	}
}

#endif
