/* The life of a tally. */
#include "sketch/rules/tally.h"

void
topk_tally_init(topk_tally *tally, topk_rule rule, uint32_t capacity,
				uint8_t key_growth)
{
	*tally = (topk_tally){.floor = TOPK_RETIRED + 1,
						  .capacity = capacity,
						  .rule = rule,
						  .key_growth = key_growth};
	topk_table_init(&tally->table, rule == TOPK_RULE_FILTERED ? TOPK_HASH_FIXED
															  : TOPK_HASH_FAST);
}

void
topk_tally_free(topk_tally *tally)
{
	topk_table_free(&tally->table);
	if (tally->rule_state)
		topk_host_free(tally->rule_state);
}

topk_draft
topk_tally_draft(const topk_tally *tally)
{
	const topk_table *table = &tally->table;
	topk_facts facts = topk_tally_facts(tally);
	topk_draft draft = topk_draft_create(&facts, topk_table_size(table));

	for (uint32_t position = 1; position <= table->used; position++)
	{
		uint64_t count = table->counters[position].count;

		if (count == TOPK_RETIRED)
			continue;
		draft.entries[draft.size++] = (topk_entry){
			.key = topk_table_key(table, position),
			.excess = count - tally->floor,
			.lower = count - (table->baselines ? table->baselines[position]
											   : tally->floor),
		};
		topk_pace(position);
	}
	return draft;
}
