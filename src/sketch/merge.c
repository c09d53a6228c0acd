/* The one merge, and when each kind of union sheds keys. */
#include "merge.h"

#include "feed.h"

/*
 * Each cut adds to the error, so a union of many waits until it holds this
 * multiple of the key limit, and then keeps half.
 */
#define LATE_CUT_FACTOR 8

static topk_status
sum(topk_sketch *sketch, const topk_view *view)
{
	const topk_facts *facts = &view->header.facts;
	topk_table *table = &sketch->table;
	topk_feed feed;
	topk_fed fed;

	if (!topk_facts_mergeable(&sketch->facts, facts))
		return topk_status_of(TOPK_MISMATCH);
	if (facts->total > TOPK_MAX_TOTAL - sketch->facts.total)
		return topk_status_of(TOPK_TOTAL_OVERFLOW);
	sketch->facts.total += facts->total;
	sketch->facts.error += facts->error;

	topk_feed_open(&feed, view, table);
	while (topk_feed_next(&feed, sketch->floor, &fed))
	{
		table->counters[fed.position].count += fed.entry->stored;
		if (table->notes)
			table->notes[fed.position] =
				(fed.added ? sketch->floor : table->notes[fed.position]) +
				fed.entry->stored - fed.entry->lower;
	}
	return feed.view.status;
}

topk_status
topk_merge_first(topk_sketch *sketch, const topk_view *view)
{
	const topk_facts *facts = &view->header.facts;

	topk_sketch_init(sketch, facts->algorithm, facts->capacity);
	return sum(sketch, view);
}

topk_status
topk_merge_pair(topk_sketch *sketch, const topk_view *view)
{
	topk_status status = sum(sketch, view);

	if (sketch->facts.algorithm == TOPK_FREQUENT_ITEMS &&
		sketch->table.used > sketch->key_limit)
		topk_sketch_purge(sketch);
	return status;
}

topk_status
topk_merge_many(topk_sketch *sketch, const topk_view *view)
{
	topk_status status = sum(sketch, view);

	if (topk_failed(status))
		return status;
	if (sketch->table.used > LATE_CUT_FACTOR * sketch->key_limit)
		topk_sketch_cut(sketch, LATE_CUT_FACTOR / 2 * sketch->key_limit);

	/* Keys that are only held in reserve must not cause a refusal. */
	if (topk_sketch_too_large(sketch))
		topk_sketch_cut(sketch, sketch->key_limit);
	return topk_sketch_check_size(sketch);
}
