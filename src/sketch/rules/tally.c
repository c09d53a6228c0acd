/* The life of a tally. */
#include "sketch/rules/tally.h"

#include "sketch/rules/filter.h"
#include "sketch/rules/space_saving.h"

void
topk_tally_init(topk_tally *tally, topk_rule rule, uint32_t capacity,
				uint8_t key_growth)
{
	*tally = (topk_tally){.floor = TOPK_FIRST_FLOOR,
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

static size_t
rule_state_bytes(const topk_tally *tally)
{
	if (!tally->rule_state)
		return 0;
	return tally->rule == TOPK_RULE_FILTERED
			   ? topk_filter_bytes(
					 ((topk_filter *) tally->rule_state)->bucket_bits)
			   : topk_victims_bytes(tally->capacity);
}

void
topk_tally_copy(topk_tally *to, const topk_tally *from)
{
	size_t bytes = rule_state_bytes(from);

	*to = *from;
	topk_table_copy(&to->table, &from->table);
	if (from->rule_state)
		to->rule_state = topk_copy_block(from->rule_state, bytes, bytes);
}

size_t
topk_tally_bytes(const topk_tally *tally)
{
	return topk_table_bytes(&tally->table) + rule_state_bytes(tally);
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
