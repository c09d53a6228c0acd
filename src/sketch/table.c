/* Growing, compacting and rehashing the counter table. */
#include "table.h"

#define FIRST_COUNTER_ROOM 8
#define FIRST_KEY_ROOM 256

/* Up to here a denser index keeps the state of a small group small. */
#define SMALL_COUNTER_ROOM 16

static size_t
index_slots(size_t counter_room)
{
	return counter_room * (counter_room <= SMALL_COUNTER_ROOM ? 2 : 4);
}

static void
rebuild_index(topk_table *table)
{
	uint32_t *index = table->index;
	uint32_t mask = table->mask;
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
topk_table_init(topk_table *table, bool with_notes)
{
	size_t room = FIRST_COUNTER_ROOM;

	*table = (topk_table){
		.counters = topk_host_allocate(room * sizeof(topk_counter)),
		.notes =
			with_notes ? topk_host_allocate(room * sizeof(uint64_t)) : NULL,
		.keys = topk_host_allocate(FIRST_KEY_ROOM),
		.index = topk_host_allocate(index_slots(room) * sizeof(uint32_t)),
		.fast_secret = topk_host_secret()->fast,
		.counter_room = room,
		.key_room = FIRST_KEY_ROOM,
		.mask = index_slots(room) - 1,
	};
	table->counters[0] = (topk_counter){0};
	rebuild_index(table);
}

void
topk_table_free(topk_table *table)
{
	topk_host_free(table->counters);
	topk_host_free(table->keys);
	topk_host_free(table->index);
	if (table->notes)
		topk_host_free(table->notes);
}

void
topk_table_compact(topk_table *table, uint64_t highest_dropped)
{
	topk_counter *counters = table->counters;
	uint32_t used = table->used;
	uint32_t kept = 0;

	for (uint32_t position = 1; position <= used; position++)
	{
		if (counters[position].count <= highest_dropped)
			continue;

		/* Survivors come in runs, and a run's keys move as one. */
		uint32_t from = counters[position - 1].key_end;
		uint32_t to = counters[kept].key_end;

		for (; position <= used && counters[position].count > highest_dropped;
			 position++)
		{
			counters[++kept] = counters[position];
			counters[kept].key_end -= from - to;
			if (table->notes)
				table->notes[kept] = table->notes[position];
		}
		memmove(table->keys + to, table->keys + from,
				counters[kept].key_end - to);
	}
	table->used = kept;
	table->retired = 0;
	table->retired_key_bytes = 0;
	rebuild_index(table);
}

static size_t
doubled_to_hold(size_t room, size_t needed)
{
	while (room < needed)
		room *= 2;
	return room;
}

static void
grow_counters(topk_table *table, size_t room)
{
	table->counters =
		topk_host_resize(table->counters, room * sizeof(topk_counter));
	if (table->notes)
		table->notes = topk_host_resize(table->notes, room * sizeof(uint64_t));
	table->index =
		topk_host_resize(table->index, index_slots(room) * sizeof(uint32_t));
	table->counter_room = room;
	table->mask = index_slots(room) - 1;
	rebuild_index(table);
}

/* Callers keep keys within 1 GB or so, so the offsets fit in 32 bits. */
void
topk_table_reserve(topk_table *table, size_t keys, size_t bytes)
{
	/* A table that retires counters needs slack between its sweeps. */
	size_t slack = table->retired > 0 ? 2 : 1;

	if (table->retired > 0)
		topk_table_compact(table, TOPK_RETIRED);

	size_t counter_room =
		doubled_to_hold(table->counter_room, slack * table->used + keys + 1);
	size_t key_room = doubled_to_hold(
		table->key_room, slack * topk_table_key_bytes(table) + bytes);

	if (counter_room > table->counter_room)
		grow_counters(table, counter_room);
	if (key_room > table->key_room)
	{
		table->keys = topk_host_resize(table->keys, key_room);
		table->key_room = key_room;
	}
}

static void
harden(topk_table *table)
{
	table->fast_secret = NULL;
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
	bool attacked = topk_probe_length(table, probe) > TOPK_LONGEST_PROBE;

	topk_table_reserve(table, 1, key.length);
	if (attacked && table->fast_secret)
		harden(table);
	topk_table_find(table, key, &probe);
	return probe;
}
