/* A join of two frames on their keys, with the counter table as its hash. */
#include "sketch/changes.h"

#include "sketch/format/feed.h"
#include "sketch/format/sort.h"

/* Adding this turns signed order into unsigned order. */
constexpr uint64_t SIGN_BIAS = (uint64_t) 1 << 63;

enum side
{
	BEFORE,
	AFTER,
	SIDES
};

typedef struct joined_key
{
	topk_bytes key;
	topk_range ranges[SIDES];
} joined_key;

typedef struct join
{
	topk_table table;
	joined_key *keys; /* by position in the table, less 1 */
	joined_key unheld;
} join;

static topk_status
join_side(join *both, enum side side, topk_view view)
{
	topk_feed feed;
	topk_fed fed;

	topk_feed_open(&feed, &view, &both->table);
	while (topk_feed_next(&feed, 1, &fed))
	{
		joined_key *joined = &both->keys[fed.position - 1];

		if (fed.added)
		{
			*joined = both->unheld;
			joined->key = fed.entry->key;
		}
		joined->ranges[side] = topk_range_of(&view.header.facts, fed.entry);
	}
	return feed.view.status;
}

static topk_change
change_of(const joined_key *joined)
{
	topk_range before = joined->ranges[BEFORE];
	topk_range after = joined->ranges[AFTER];

	return (topk_change){joined->key,
						 (int64_t) after.lower - (int64_t) before.upper,
						 (int64_t) after.upper - (int64_t) before.lower};
}

static void
rank_changes(const join *both, topk_change *changes, size_t wanted)
{
	size_t count = topk_table_size(&both->table);
	topk_entry *ranked = topk_host_allocate(count * sizeof(*ranked));

	/* We sort entries whose excess is the move and whose lower bound is i. */
	for (size_t i = 0; i < count; i++)
	{
		topk_change change = change_of(&both->keys[i]);
		int64_t certain = change.min > -change.max ? change.min : -change.max;

		ranked[i] = (topk_entry){change.key, (uint64_t) certain + SIGN_BIAS, i};
		topk_pace(i);
	}
	topk_sort(ranked, count, wanted);
	for (size_t i = 0; i < wanted; i++)
	{
		changes[i] = change_of(&both->keys[ranked[i].lower]);
		topk_pace(i);
	}
	topk_host_free(ranked);
}

topk_status
topk_compare(topk_view before, topk_view after, topk_change *changes,
			 size_t *count)
{
	size_t most = (size_t) before.remaining + after.remaining;
	join both = {
		.keys = topk_host_allocate(most * sizeof(joined_key)),
		.unheld.ranges = {topk_range_of(&before.header.facts, nullptr),
						  topk_range_of(&after.header.facts, nullptr)},
	};

	topk_table_init(&both.table, TOPK_HASH_FAST);
	topk_table_reserve(&both.table, most,
					   before.keys.length + after.keys.length);

	topk_status status = join_side(&both, BEFORE, before);

	if (!topk_failed(status))
		status = join_side(&both, AFTER, after);
	*count = topk_min(*count, topk_table_size(&both.table));
	rank_changes(&both, changes, *count);
	topk_table_free(&both.table);
	topk_host_free(both.keys);
	return status;
}
