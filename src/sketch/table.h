/*
 * The counter table: keys and their 64-bit counts, in order of arrival.
 *
 * Counters and key bytes are dense arrays under a sparse, linearly probed
 * index. Nothing is deleted singly: topk_table_compact() sweeps the arrays
 * and builds the index again, which is what makes a purge cheap. The order of
 * the counters never depends on a hash, so no result does.
 *
 * Keys may be crafted to collide. XXH3 under a secret places them until a
 * probe runs improbably long; then the table moves to SipHash for good.
 */
#ifndef TOPK_TABLE_H
#define TOPK_TABLE_H

#include "hash.h"

/* Chance reaches this about once in 10^13 probes of a quarter-full index. */
#define TOPK_LONGEST_PROBE 48

/* The count of a counter that waits for the next compaction. */
#define TOPK_RETIRED 0

typedef struct topk_counter
{
	uint64_t count;
	uint32_t hash;
	uint32_t key_end; /* its key starts where the previous one ends */
} topk_counter;

typedef struct topk_table
{
	topk_counter *counters; /* at positions 1 to used; 0 marks key offset 0 */
	uint64_t *notes;		/* a word beside each counter, or NULL */
	uint8_t *keys;
	uint32_t *index; /* 0, or a position under the hash's bits above mask */
	const uint8_t *fast_secret; /* NULL once it has moved to SipHash */
	uint32_t used;
	uint32_t retired; /* of those used */
	uint32_t retired_key_bytes;
	uint32_t counter_room;
	uint32_t key_room;
	uint32_t mask;
} topk_table;

/* Where a search ended: at the key, or at the slot that it should take. */
typedef struct topk_probe
{
	uint32_t hash;
	uint32_t slot;
} topk_probe;

extern void topk_table_init(topk_table *table, bool with_notes);
extern void topk_table_free(topk_table *table);

/* Makes room for more keys. Positions change if any counter is retired. */
extern void topk_table_reserve(topk_table *table, size_t keys, size_t bytes);

/* Drops the retired counters and all others at or below a count. */
extern void topk_table_compact(topk_table *table, uint64_t highest_dropped);

/* The slow half of topk_table_append(). */
extern topk_probe topk_table_prepare(topk_table *table, topk_bytes key,
									 topk_probe probe);

TOPK_INLINE uint32_t
topk_table_size(const topk_table *table)
{
	return table->used - table->retired;
}

TOPK_INLINE uint32_t
topk_table_key_bytes(const topk_table *table)
{
	return table->counters[table->used].key_end - table->retired_key_bytes;
}

TOPK_INLINE topk_bytes
topk_table_key(const topk_table *table, uint32_t position)
{
	const topk_counter *counter = &table->counters[position];
	uint32_t start = counter[-1].key_end;

	return (topk_bytes){table->keys + start, counter->key_end - start};
}

TOPK_INLINE uint32_t
topk_table_hash(const topk_table *table, topk_bytes key)
{
	return topk_hash(table->fast_secret, key);
}

/* Brings a hash up to date, should the table have moved to SipHash since. */
TOPK_INLINE uint32_t
topk_table_rehash(const topk_table *table, topk_bytes key, uint32_t hash,
				  const uint8_t *hashed_with)
{
	return TOPK_UNLIKELY(table->fast_secret != hashed_with)
			   ? topk_hash_other(table->fast_secret, key)
			   : hash;
}

/* The position in a hash's first slot if the hash bits there match, else 0. */
TOPK_INLINE uint32_t
topk_table_first_candidate(const topk_table *table, uint32_t hash)
{
	uint32_t position =
		table->index[hash & table->mask] ^ (hash & ~table->mask);

	return position & -(uint32_t) (position <= table->mask);
}

/* Returns the key's position, or 0. */
TOPK_INLINE uint32_t
topk_table_find_hashed(const topk_table *table, topk_bytes key, uint32_t hash,
					   topk_probe *probe)
{
	uint32_t mask = table->mask;

	for (uint32_t slot = hash & mask;; slot = (slot + 1) & mask)
	{
		uint32_t occupant = table->index[slot];
		uint32_t position = occupant & mask;

		*probe = (topk_probe){hash, slot};
		if (occupant == 0)
			return 0;
		if ((occupant ^ hash) <= mask &&
			topk_bytes_equal(key, topk_table_key(table, position)))
			return table->counters[position].count == TOPK_RETIRED ? 0
																   : position;
	}
}

TOPK_INLINE uint32_t
topk_table_find(const topk_table *table, topk_bytes key, topk_probe *probe)
{
	return topk_table_find_hashed(table, key, topk_table_hash(table, key),
								  probe);
}

TOPK_INLINE uint32_t
topk_probe_length(const topk_table *table, topk_probe probe)
{
	return ((probe.slot - probe.hash) & table->mask) + 1;
}

/* Adds a key that the probe did not find, and returns its position. */
TOPK_INLINE uint32_t
topk_table_append(topk_table *table, topk_bytes key, topk_probe probe,
				  uint64_t count)
{
	if (TOPK_UNLIKELY(table->used + 1 == table->counter_room ||
					  table->counters[table->used].key_end + key.length >
						  table->key_room ||
					  topk_probe_length(table, probe) > TOPK_LONGEST_PROBE))
		probe = topk_table_prepare(table, key, probe);

	uint32_t position = ++table->used;
	uint32_t start = table->counters[position - 1].key_end;

	table->counters[position] =
		(topk_counter){count, probe.hash, start + (uint32_t) key.length};
	table->index[probe.slot] = (probe.hash & ~table->mask) | position;
	topk_bytes_copy(table->keys + start, key);
	return position;
}

TOPK_INLINE void
topk_table_retire(topk_table *table, uint32_t position)
{
	table->counters[position].count = TOPK_RETIRED;
	table->retired++;
	table->retired_key_bytes += topk_table_key(table, position).length;
}

#endif
