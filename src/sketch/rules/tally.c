/* The life of a tally. */
#include "sketch/rules/tally.h"

#include "sketch/rules/filter.h"
#include "sketch/rules/space_saving.h"

constexpr int BLOCKS = TOPK_TABLE_BLOCKS + 1;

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

/* A tally's struct, and where its memory is. The rule's block is the last. */
typedef struct outline
{
	topk_tally tally;
	topk_block blocks[BLOCKS];
} outline;

static outline
outline_of(const topk_tally *tally)
{
	outline whole = {.tally = *tally};
	size_t bytes = rule_state_bytes(tally);

	topk_table_blocks(&tally->table, whole.blocks);
	whole.blocks[BLOCKS - 1] = (topk_block){tally->rule_state, bytes, bytes};
	return whole;
}

static void
copy_blocks(topk_tally *to, outline from)
{
	for (topk_block *block = from.blocks; block < from.blocks + BLOCKS; block++)
		block->memory = block->bytes > 0
							? topk_copy_block(block->memory, block->used_bytes,
											  block->bytes)
							: nullptr;
	*to = from.tally;
	topk_table_adopt(&to->table, from.blocks);
	to->rule_state = from.blocks[BLOCKS - 1].memory;
}

void
topk_tally_copy(topk_tally *to, const topk_tally *from)
{
	copy_blocks(to, outline_of(from));
}

size_t
topk_tally_bytes(const topk_tally *tally)
{
	outline whole = outline_of(tally);
	size_t bytes = 0;

	for (size_t i = 0; i < BLOCKS; i++)
		bytes += whole.blocks[i].bytes;
	return bytes;
}

size_t
topk_tally_save(const topk_tally *tally, uint8_t *image)
{
	outline whole = outline_of(tally);
	size_t bytes = sizeof(whole);

	if (image)
		memcpy(image, &whole, bytes);
	for (size_t i = 0; i < BLOCKS; bytes += whole.blocks[i++].used_bytes)
		if (image && whole.blocks[i].memory)
			memcpy(image + bytes, whole.blocks[i].memory,
				   whole.blocks[i].used_bytes);
	return bytes;
}

void
topk_tally_restore(topk_tally *tally, const uint8_t *image)
{
	outline whole;

	memcpy(&whole, image, sizeof(whole));
	image += sizeof(whole);
	for (size_t i = 0; i < BLOCKS; image += whole.blocks[i++].used_bytes)
		whole.blocks[i].memory = (void *) image;
	copy_blocks(tally, whole);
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
