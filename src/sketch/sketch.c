/* A sketch's life, and the two ways to shed many keys at once. */
#include "sketch.h"

#include "select.h"

void
topk_sketch_init(topk_sketch *sketch, topk_algorithm algorithm,
				 uint32_t capacity)
{
	bool space_saving = algorithm == TOPK_SPACE_SAVING;

	topk_table_init(&sketch->table, space_saving);
	sketch->facts = (topk_facts){.algorithm = algorithm, .capacity = capacity};
	/* Space-Saving holds keys at a stored 0, which must not read as retired. */
	sketch->floor = TOPK_RETIRED + 1;
	sketch->victims = space_saving ? topk_victims_create() : NULL;
	sketch->key_limit = topk_key_limit(&sketch->facts);
	sketch->entry_bytes =
		topk_count_stride(algorithm, TOPK_NARROW_COUNT_BYTES) +
		TOPK_LENGTH_BYTES;
	sketch->weighted = false;
}

void
topk_sketch_free(topk_sketch *sketch)
{
	topk_table_free(&sketch->table);
	if (sketch->victims)
		topk_victims_free(sketch->victims);
}

topk_draft
topk_sketch_draft(const topk_sketch *sketch)
{
	const topk_table *table = &sketch->table;
	topk_draft draft =
		topk_draft_create(&sketch->facts, topk_table_size(table));

	for (uint32_t position = 1; position <= table->used; position++)
	{
		uint64_t count = table->counters[position].count;

		if (count == TOPK_RETIRED)
			continue;
		draft.entries[draft.size++] = (topk_entry){
			.key = topk_table_key(table, position),
			.stored = count - sketch->floor,
			.lower =
				count - (table->notes ? table->notes[position] : sketch->floor),
		};
		topk_pace(position);
	}
	return draft;
}

/* Subtracts from all the stored count at a rank in ascending order. */
static void
subtract_rank(topk_sketch *sketch, uint32_t rank)
{
	bool holds_zeros = sketch->facts.algorithm == TOPK_SPACE_SAVING;
	uint64_t lowest = sketch->floor + (holds_zeros ? 0 : 1);

	topk_sketch_raise_floor(sketch, topk_select(&sketch->table, rank, lowest));
}

void
topk_sketch_purge(topk_sketch *sketch)
{
	subtract_rank(sketch, sketch->table.used / 2);
	topk_table_compact(&sketch->table, sketch->floor);
}

/* Space-Saving fills its places with keys at a stored 0, the oldest first. */
static void
retire_surplus_zeros(topk_sketch *sketch, uint32_t places)
{
	topk_table *table = &sketch->table;

	for (uint32_t position = 1; position <= table->used; position++)
		places -= table->counters[position].count > sketch->floor;
	for (uint32_t position = 1; position <= table->used; position++)
	{
		if (table->counters[position].count != sketch->floor)
			continue;
		if (places > 0)
			places--;
		else
			topk_table_retire(table, position);
	}
}

void
topk_sketch_cut(topk_sketch *sketch, uint32_t kept)
{
	bool keeps_zeros = sketch->facts.algorithm == TOPK_SPACE_SAVING;

	if (sketch->table.used <= kept)
		return;
	subtract_rank(sketch, sketch->table.used - kept - 1);
	if (keeps_zeros)
		retire_surplus_zeros(sketch, kept);
	topk_table_compact(&sketch->table, sketch->floor - keeps_zeros);
}
