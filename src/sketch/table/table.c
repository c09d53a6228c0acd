/* Growing, compacting and rehashing the counter table. */
#include "sketch/table/table.h"

constexpr int FIRST_COUNTER_BITS = 3;
constexpr int FIRST_KEY_ROOM = 256;

/* Up to here a denser index keeps the state of a small group small. */
constexpr int SMALL_COUNTER_ROOM = 16;

/* Past this, a table outgrows a typical second-level cache. */
constexpr int CACHED_COUNTERS = 16384;

static size_t
counter_room(const topk_table *table)
{
	return (size_t) 1 << table->counter_bits;
}

static size_t
index_slots(const topk_table *table)
{
	size_t room = counter_room(table);

	return room * (room <= SMALL_COUNTER_ROOM ? 2 : 4);
}

static void
rebuild_index(topk_table *table)
{
	uint32_t *index = table->index;
	uint32_t mask = table->mask = index_slots(table) - 1;
	uint32_t used = table->used;

	memset(index, 0, ((size_t) mask + 1) * sizeof(*index));
	for (uint32_t position = 1; position <= used; position++)
	{
		uint32_t hash = table->counters[position].hash;
		uint32_t slot = hash & mask;

		while (index[slot] != 0)
			slot = (slot + 1) & mask;
		index[slot] = (hash & ~mask) | position;
		topk_pace(position);
	}
}

void
topk_table_init(topk_table *table, topk_hashing hashing)
{
	*table = (topk_table){.key_room = FIRST_KEY_ROOM,
						  .counter_bits = FIRST_COUNTER_BITS,
						  .hashing = hashing};
	table->counters =
		topk_host_allocate(counter_room(table) * sizeof(topk_counter));
	table->keys = topk_host_allocate(table->key_room);
	table->index = topk_host_allocate(index_slots(table) * sizeof(uint32_t));
	table->counters[0] = (topk_counter){};
	rebuild_index(table);
}

void
topk_table_free(topk_table *table)
{
	topk_host_free(table->counters);
	topk_host_free(table->keys);
	topk_host_free(table->index);
	if (table->baselines)
		topk_host_free(table->baselines);
}

void
topk_table_blocks(const topk_table *table, topk_block blocks[TOPK_TABLE_BLOCKS])
{
	size_t used = (size_t) table->used + 1;
	size_t room = counter_room(table);
	size_t baseline_bytes = table->baselines ? sizeof(uint64_t) : 0;
	size_t index_bytes = index_slots(table) * sizeof(uint32_t);

	blocks[0] = (topk_block){table->counters, used * sizeof(topk_counter),
							 room * sizeof(topk_counter)};
	blocks[1] = (topk_block){table->baselines, used * baseline_bytes,
							 room * baseline_bytes};
	blocks[2] = (topk_block){table->keys, table->counters[table->used].key_end,
							 table->key_room};
	blocks[3] = (topk_block){table->index, index_bytes, index_bytes};
}

void
topk_table_adopt(topk_table *table, const topk_block blocks[TOPK_TABLE_BLOCKS])
{
	table->counters = blocks[0].memory;
	table->baselines = blocks[1].memory;
	table->keys = blocks[2].memory;
	table->index = blocks[3].memory;
}

void
topk_table_need_baselines(topk_table *table, uint64_t baseline)
{
	if (table->baselines)
		return;
	table->baselines = topk_host_allocate_beside(
		table->counters, counter_room(table) * sizeof(uint64_t));
	for (uint32_t position = 1; position <= table->used; position++)
		table->baselines[position] = baseline;
}

void
topk_table_compact(topk_table *table, uint64_t highest_dropped)
{
	topk_counter *counters = table->counters;
	uint32_t used = table->used;
	uint32_t kept = 0;

	topk_host_note_work(used);
	for (uint32_t position = 1; position <= used; position++)
	{
		if (counters[position].count <= highest_dropped)
			continue;

		/* Survivors come in runs, and the keys of a run move as one block. */
		uint32_t from = counters[position - 1].key_end;
		uint32_t to = counters[kept].key_end;

		for (; position <= used && counters[position].count > highest_dropped;
			 position++)
		{
			counters[++kept] = counters[position];
			counters[kept].key_end -= from - to;
			if (table->baselines)
				table->baselines[kept] = table->baselines[position];
		}
		memmove(table->keys + to, table->keys + from,
				counters[kept].key_end - to);
	}
	table->used = kept;
	table->retired = 0;
	table->retired_key_bytes = 0;
	rebuild_index(table);
}

static void
grow_counters(topk_table *table, size_t needed)
{
	table->counter_bits = topk_bits_needed(needed - 1);

	size_t room = counter_room(table);

	table->counters =
		topk_host_resize(table->counters, room * sizeof(topk_counter));
	if (table->baselines)
		table->baselines =
			topk_host_resize(table->baselines, room * sizeof(uint64_t));
	table->index =
		topk_host_resize(table->index, index_slots(table) * sizeof(uint32_t));
	rebuild_index(table);
}

/* Callers keep keys within 2 GB, so the offsets fit in 32 bits. */
void
topk_table_reserve(topk_table *table, size_t keys, size_t bytes)
{
	/*
	 * A table that retires counters is compacted each time that it fills. It
	 * gets twice the room that it needs, so that this happens seldom.
	 */
	size_t slack = table->retired > 0 ? 2 : 1;

	if (table->retired > 0)
		topk_table_compact(table, TOPK_RETIRED);

	size_t counters = slack * table->used + keys + 1;
	size_t key_bytes = slack * topk_table_key_bytes(table) + bytes;

	if (counters > counter_room(table))
		grow_counters(table, counters);
	if (key_bytes > table->key_room)
	{
		table->key_room = (uint32_t) 1 << topk_bits_needed(key_bytes - 1);
		table->keys = topk_host_resize(table->keys, table->key_room);
	}
}

void
topk_table_prefetch(const topk_table *table, const uint32_t *hashes,
					size_t count)
{
	const topk_counter *before[TOPK_MOST_PREFETCHES];
	size_t likely = 0;

	for (size_t i = 0; i < count; i++)
		__builtin_prefetch(&table->index[hashes[i] & table->mask]);
	if (table->used <= CACHED_COUNTERS)
		return;
	for (size_t i = 0; i < count; i++)
	{
		uint32_t position = topk_table_first_candidate(table, hashes[i]);

		before[likely] = &table->counters[position - (position > 0)];
		likely += position > 0;
	}
	for (size_t i = 0; i < likely; i++)
	{
		__builtin_prefetch(table->keys + before[i][0].key_end);
		__builtin_prefetch(table->keys + before[i][1].key_end);
	}
}

void
topk_table_harden(topk_table *table)
{
	if (table->hashing == TOPK_HASH_STRONG)
		return;
	topk_host_note_collisions();
	table->hashing = TOPK_HASH_STRONG;
	for (uint32_t position = 1; position <= table->used; position++)
	{
		table->counters[position].hash =
			topk_table_hash(table, topk_table_key(table, position));
		topk_pace(position);
	}
	rebuild_index(table);
}

topk_probe
topk_table_prepare(topk_table *table, topk_bytes key, topk_probe probe)
{
	if (topk_probe_is_suspect(table, probe))
		topk_table_harden(table);
	topk_table_reserve(table, 1, topk_max(key.length, TOPK_COPY_PADDING));
	topk_table_find(table, key, topk_table_hash(table, key), &probe);
	return probe;
}
