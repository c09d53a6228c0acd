/* Letting keys past the filter, and purging them back into it. */
#include "sketch/rules/filtered.h"

#include "sketch/rules/cut.h"

/*
 * The filter starts at the first purge, with 8 to 16 buckets for each key of
 * the table. It doubles at each of the next two, up to 64 MB.
 */
constexpr int FIRST_EXTRA_BITS = 3;
constexpr int DOUBLINGS = 2;
constexpr int MOST_BUCKET_BITS = 25;

static topk_filter *
grow_filter(topk_tally *tally)
{
	topk_filter *filter = tally->rule_state;
	unsigned first_bits =
		topk_bits_needed(topk_filtered_key_limit(tally)) + FIRST_EXTRA_BITS;

	if (!filter)
		return topk_filter_create(tally->table.counters,
								  topk_min(first_bits, MOST_BUCKET_BITS));
	if (filter->bucket_bits <
		topk_min(first_bits + DOUBLINGS, MOST_BUCKET_BITS))
		return topk_filter_double(filter);
	return filter;
}

/*
 * Keys left with no excess fill up the slots, so that even on flat data the
 * sketch never lists fewer keys than it could.
 */
void
topk_filtered_purge(topk_tally *tally, uint32_t kept)
{
	const topk_table *table = &tally->table;
	uint64_t amount = topk_excess_at_rank(tally, table->used - kept - 1);
	topk_filter *filter = tally->rule_state = grow_filter(tally);
	uint64_t own_error = topk_tally_own_error(tally);

	topk_filter_fit_unit(filter, own_error + amount);
	for (uint32_t position = 1; position <= table->used; position++)
	{
		const topk_counter *counter = &table->counters[position];
		uint64_t excess = counter->count - tally->floor;

		if (excess <= amount)
			topk_filter_cover(
				filter,
				topk_filtered_hash(table, topk_table_key(table, position),
								   counter->hash),
				excess + own_error);
	}
	topk_cut_tally_by(tally, amount, tally->capacity);
}

/* Only the filter's rounding can turn away a weight that would have fit. */
static uint64_t
first_excess(const topk_tally *tally, uint32_t filter_hash, uint64_t weight)
{
	uint64_t own_error = topk_tally_own_error(tally);
	uint64_t before = topk_filter_bound(tally->rule_state, filter_hash);
	uint64_t short_of_error = own_error - topk_min(before, own_error);

	return weight > short_of_error ? weight - short_of_error : weight > 0;
}

void
topk_filtered_admit(topk_tally *tally, topk_bytes key, topk_probe probe,
					uint64_t weight, uint64_t lower)
{
	topk_table *table = &tally->table;
	uint64_t count =
		tally->floor +
		(tally->rule_state
			 ? first_excess(tally, topk_filtered_hash(table, key, probe.hash),
							weight)
			 : weight);
	uint32_t size = topk_table_append(table, key, probe, count);

	if (table->baselines)
		table->baselines[size] = count - lower;
}

/* More keys than there are slots must give up the whole amount. */
void
topk_filtered_make_room(topk_tally *tally)
{
	while (topk_filtered_is_full(tally, 0, 0))
		topk_filtered_purge(
			tally, topk_max((tally->table.used - 1) / 2, tally->capacity));
}
