/* The one merge, and when each kind of union cuts. */
#include "sketch/rules/merge.h"

#include "sketch/format/feed.h"
#include "sketch/rules/filtered.h"
#include "sketch/rules/frequent_items.h"

/*
 * Each cut adds to the error, so a union of many cuts late. It waits until it
 * holds this multiple of the key limit, and then keeps half of that.
 */
constexpr int LATE_CUT_FACTOR = 8;

/* A live rollup has many frames this small. They do not repay reading ahead. */
constexpr int FEW_ENTRIES = 4;

TOPK_INLINE void
sum_entry(topk_tally *tally, const topk_entry *entry, uint32_t hash)
{
	topk_table *table = &tally->table;
	topk_probe probe;
	uint32_t position = topk_table_find(table, entry->key, hash, &probe);

	if (position)
	{
		table->counters[position].count += entry->excess;
		if (table->baselines)
			table->baselines[position] += entry->excess - entry->lower;
	}
	else if (!topk_filtered_absorbs(tally, entry->key, probe, entry->excess))
		topk_filtered_admit(tally, entry->key, probe, entry->excess,
							entry->lower);
}

static topk_status
sum_many(topk_tally *tally, const topk_view *view)
{
	const topk_entry *entry;
	topk_feed feed;
	uint32_t hash;

	topk_feed_open(&feed, view, &tally->table);
	while ((entry = topk_feed_read(&feed, &hash)))
		sum_entry(tally, entry, hash);
	return feed.view.status;
}

TOPK_INLINE topk_status
sum_few(topk_tally *tally, topk_view view)
{
	topk_entry entry;

	while (topk_view_next(&view, &entry))
		sum_entry(tally, &entry, topk_table_hash(&tally->table, entry.key));
	return view.status;
}

/* A tally of another rule has no filter while it merges, and so admits all. */
static topk_status
sum(topk_tally *tally, const topk_view *view)
{
	const topk_facts *facts = &view->header.facts;
	topk_facts own = topk_tally_facts(tally);

	if (!topk_can_merge(&own, facts))
		return topk_status_of(TOPK_MISMATCH);
	if (facts->total > TOPK_MAX_TOTAL - tally->total)
		return topk_status_of(TOPK_TOTAL_OVERFLOW);
	tally->total += facts->total;
	tally->error += facts->error;
	if (facts->algorithm == TOPK_SPACE_SAVING)
		topk_table_need_baselines(&tally->table, tally->floor);

	return view->remaining > FEW_ENTRIES ? sum_many(tally, view)
										 : sum_few(tally, *view);
}

/* More than `kept` keys give up the whole amount, so the invariant holds. */
static void
cut_to(topk_tally *tally, uint32_t kept)
{
	uint32_t size = topk_tally_size(tally);

	if (size > kept && tally->rule == TOPK_RULE_FILTERED)
		topk_filtered_purge(tally, kept);
	else if (size > kept)
		topk_cut_tally_by(tally, topk_excess_at_rank(tally, size - kept - 1),
						  kept);
}

topk_status
topk_merge_next(topk_tally *tally, const topk_view *view)
{
	bool first = tally->total == 0;
	uint32_t limit = topk_tally_key_limit(tally);
	uint32_t room = LATE_CUT_FACTOR * limit;
	topk_status status = sum(tally, view);

	/* A lone frame must come out as it went in. */
	if (topk_failed(status) || first)
		return status;
	if (tally->rule == TOPK_RULE_FILTERED)
		room = topk_max(room, topk_filtered_key_limit(tally));
	if (topk_tally_size(tally) > room)
		cut_to(tally, room / 2);
	if (topk_tally_frame_bytes(tally, 0, 0) > TOPK_MAX_TABLE_BYTES)
		cut_to(tally, limit);
	return topk_tally_check_size(tally);
}

topk_status
topk_merge_second(topk_tally *tally, const topk_view *view)
{
	topk_status status = sum(tally, view);

	if (!topk_failed(status) && tally->rule == TOPK_RULE_FREQUENT_ITEMS &&
		topk_tally_size(tally) > topk_tally_key_limit(tally))
		topk_frequent_items_purge(tally);
	return status;
}
