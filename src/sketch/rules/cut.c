/* The cut, applied to the counters of a tally. */
#include "sketch/rules/cut.h"

#include "sketch/table/select.h"

uint64_t
topk_excess_at_rank(const topk_tally *tally, uint32_t rank)
{
	bool holds_zeros = topk_rule_algorithm(tally->rule) == TOPK_SPACE_SAVING;
	uint64_t lowest = tally->floor + (holds_zeros ? 0 : 1);
	topk_numbers counts = {&tally->table.counters[1].count,
						   sizeof(topk_counter), tally->table.used};

	return topk_select(counts, rank, lowest) - tally->floor;
}

/* Marks the keys that a Space-Saving tally has no place for. */
static void
retire_losers(topk_table *table, uint64_t new_floor, uint32_t places)
{
	topk_counter *end = table->counters + 1 + table->used;
	uint32_t taken = 0;

	for (topk_counter *counter = table->counters + 1; counter < end; counter++)
		taken += counter->count > new_floor;
	for (topk_counter *counter = table->counters + 1; counter < end; counter++)
	{
		bool takes_a_place = taken < places && counter->count == new_floor;

		taken += takes_a_place;
		counter->count *= (counter->count > new_floor) | takes_a_place;
	}
}

void
topk_cut_tally_by(topk_tally *tally, uint64_t amount, uint32_t places)
{
	uint64_t new_floor = tally->floor + amount;
	uint64_t highest_dropped = new_floor;

	if (topk_rule_algorithm(tally->rule) == TOPK_SPACE_SAVING)
	{
		topk_table_need_baselines(&tally->table, tally->floor);
		retire_losers(&tally->table, new_floor, places);
		highest_dropped = TOPK_RETIRED;
	}
	topk_tally_raise_floor(tally, new_floor);
	topk_table_compact(&tally->table, highest_dropped);
}
