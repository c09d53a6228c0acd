/* One cut, applied to the counters of a tally or the entries of a draft. */
#include "sketch/rules/cut.h"

#include "sketch/table/select.h"

typedef struct cut
{
	uint64_t amount;
	uint32_t places_at_zero; /* for keys that the cut leaves with no excess */
} cut;

/* `above` is the number of keys whose excess is more than the amount. */
static cut
plan_cut(topk_algorithm algorithm, uint64_t amount, uint32_t places,
		 uint32_t above)
{
	bool keeps_zeros = algorithm == TOPK_SPACE_SAVING && places > above;

	return (cut){amount, keeps_zeros ? places - above : 0};
}

/* Ask for each key in turn. Among equals, those asked about first survive. */
TOPK_INLINE bool
survives(cut *plan, uint64_t excess)
{
	if (excess != plan->amount || plan->places_at_zero == 0)
		return excess > plan->amount;
	plan->places_at_zero--;
	return true;
}

uint64_t
topk_excess_at_rank(const topk_tally *tally, uint32_t rank)
{
	bool holds_zeros = topk_rule_algorithm(tally->rule) == TOPK_SPACE_SAVING;
	uint64_t lowest = tally->floor + (holds_zeros ? 0 : 1);

	return topk_select(&tally->table, rank, lowest) - tally->floor;
}

/* Marks the keys that a Space-Saving tally has no place for. */
static void
retire_losers(topk_tally *tally, uint64_t amount, uint32_t places)
{
	topk_table *table = &tally->table;
	uint64_t floor = tally->floor;
	uint32_t used = table->used;
	uint32_t above = 0;

	for (uint32_t position = 1; position <= used; position++)
		above += table->counters[position].count - floor > amount;

	cut plan = plan_cut(TOPK_SPACE_SAVING, amount, places, above);

	for (topk_counter *counter = table->counters + 1;
		 counter <= table->counters + used; counter++)
		counter->count *= survives(&plan, counter->count - floor);
}

void
topk_cut_tally_by(topk_tally *tally, uint64_t amount, uint32_t places)
{
	uint64_t new_floor = tally->floor + amount;
	uint64_t highest_dropped = new_floor;

	if (topk_rule_algorithm(tally->rule) == TOPK_SPACE_SAVING)
	{
		topk_table_need_baselines(&tally->table, tally->floor);
		retire_losers(tally, amount, places);
		highest_dropped = TOPK_RETIRED;
	}
	topk_tally_raise_floor(tally, new_floor);
	topk_table_compact(&tally->table, highest_dropped);
}

/* More than `kept` keys give up the whole amount, so the invariant holds. */
void
topk_cut_tally_to(topk_tally *tally, uint32_t kept)
{
	uint32_t size = topk_tally_size(tally);

	if (size > kept)
		topk_cut_tally_by(tally, topk_excess_at_rank(tally, size - kept - 1),
						  kept);
}

void
topk_cut_draft(topk_draft *draft)
{
	topk_algorithm algorithm = draft->facts.algorithm;
	uint32_t limit = topk_key_limit(&draft->facts);

	if (draft->size <= limit)
		return;

	cut plan = plan_cut(algorithm, draft->entries[limit].excess, limit, 0);

	draft->facts.error += plan.amount;
	draft->size = 0;
	for (topk_entry *entry = draft->entries;
		 draft->size < limit && survives(&plan, entry->excess);
		 entry++, draft->size++)
	{
		entry->excess -= plan.amount;
		if (algorithm == TOPK_FREQUENT_ITEMS)
			entry->lower = entry->excess;
	}
}
