/* The one merge, and when each kind of union cuts. */
#include "sketch/rules/merge.h"

#include "sketch/format/feed.h"
#include "sketch/rules/frequent_items.h"

/*
 * Each cut adds to the error, so a union of many cuts late. It waits until it
 * holds this multiple of the key limit, and then keeps half of that.
 */
#define LATE_CUT_FACTOR 8

static topk_status
sum(topk_tally *tally, const topk_view *view)
{
	const topk_facts *facts = &view->header.facts;
	topk_facts own = topk_tally_facts(tally);
	topk_table *table = &tally->table;
	uint64_t floor = tally->floor;
	topk_feed feed;
	topk_fed fed;

	/* A filter knows nothing of the keys that another sketch has dropped. */
	TOPK_ASSERT(tally->rule != TOPK_RULE_FILTERED);
	if (!topk_can_merge(&own, facts))
		return topk_status_of(TOPK_MISMATCH);
	if (facts->total > TOPK_MAX_TOTAL - tally->total)
		return topk_status_of(TOPK_TOTAL_OVERFLOW);
	tally->total += facts->total;
	tally->error += facts->error;
	if (facts->algorithm == TOPK_SPACE_SAVING)
		topk_table_need_baselines(table, floor);

	topk_feed_open(&feed, view, table);
	while (topk_feed_next(&feed, floor, &fed))
	{
		table->counters[fed.position].count += fed.entry->excess;
		if (table->baselines)
			table->baselines[fed.position] =
				(fed.added ? floor : table->baselines[fed.position]) +
				fed.entry->excess - fed.entry->lower;
	}
	return feed.view.status;
}

topk_status
topk_merge_next(topk_tally *tally, const topk_view *view)
{
	bool first = tally->total == 0;
	uint32_t limit = topk_tally_key_limit(tally);
	topk_status status = sum(tally, view);

	/* A lone frame must come out as it went in. */
	if (topk_failed(status) || first)
		return status;
	if (topk_tally_size(tally) > LATE_CUT_FACTOR * limit)
		topk_cut_tally_to(tally, LATE_CUT_FACTOR / 2 * limit);
	if (topk_tally_frame_bytes(tally, 0, 0) > TOPK_MAX_TABLE_BYTES)
		topk_cut_tally_to(tally, limit);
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
