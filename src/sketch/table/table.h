/*
 * The counter table: keys and their 64-bit counts, in order of arrival.
 *
 * The counters and the key bytes lie in dense arrays, and a sparse index with
 * linear probing finds them. A key's "position" is its place in those arrays,
 * from 1 up. Nothing is deleted singly. Instead topk_table_compact() sweeps
 * the arrays and builds the index again, which is what makes a cut cheap. The
 * order of the counters never depends on a hash.
 *
 * Keys may be crafted to collide. XXH3 places them until a probe runs
 * improbably long; then the table moves to SipHash for good.
 *
 * Only the table and the rules may read the fields of these structs.
 */
#ifndef TOPK_TABLE_H
#define TOPK_TABLE_H

#include "sketch/table/hash.h"

/* Chance reaches this about once in 10^13 probes of a quarter-full index. */
constexpr int TOPK_LONGEST_PROBE = 48;

/* The count of a counter that the next compaction will remove. */
constexpr int TOPK_RETIRED = 0;

typedef struct topk_counter
{
	uint64_t count;
	uint32_t hash;
	uint32_t key_end; /* its key starts where the previous one ends */
} topk_counter;

/* Kept small, as there can be one for each of millions of groups. */
typedef struct topk_table
{
	topk_counter *counters; /* at positions 1 to used; 0 marks key offset 0 */
	uint64_t *baselines; /* one beside each counter, or nullptr; see tally.h */
	uint8_t *keys;
	uint32_t *index; /* 0, or a position under the hash's bits above mask */
	uint32_t used;
	uint32_t retired; /* of those used */
	uint32_t retired_key_bytes;
	uint32_t key_room;
	uint32_t mask;
	uint8_t counter_bits; /* there is room for 2 to this power */
	topk_hashing hashing;
} topk_table;

/* Where a search ended: at the key, or at the slot that it should take. */
typedef struct topk_probe
{
	uint32_t hash;
	uint32_t slot;
} topk_probe;

extern void topk_table_init(topk_table *table, topk_hashing hashing);
extern void topk_table_free(topk_table *table);

/*
 * One piece of memory that a table has allocated. It may be nullptr and empty.
 */
typedef struct topk_block
{
	void *memory;
	size_t used_bytes;
	size_t bytes;
} topk_block;

constexpr int TOPK_TABLE_BLOCKS = 4;

extern void topk_table_blocks(const topk_table *table,
							  topk_block blocks[TOPK_TABLE_BLOCKS]);

/* Makes a copy of a table's struct use copies of its blocks. */
extern void topk_table_adopt(topk_table *table,
							 const topk_block blocks[TOPK_TABLE_BLOCKS]);

/* Gives the table baselines if it has none, all with this value. */
extern void topk_table_need_baselines(topk_table *table, uint64_t baseline);

/* Makes room for more keys. Positions change if any counter is retired. */
extern void topk_table_reserve(topk_table *table, size_t keys, size_t bytes);

/* Drops the retired counters and all others at or below a count. */
extern void topk_table_compact(topk_table *table, uint64_t highest_dropped);

/* Starts loading what a search for each of these hashes will read. */
constexpr int TOPK_MOST_PREFETCHES = 32;
extern void topk_table_prefetch(const topk_table *table, const uint32_t *hashes,
								size_t count);

/* Moves the table to SipHash, if it is not there yet. */
extern void topk_table_harden(topk_table *table);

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

	return (topk_bytes) {table->keys + start, counter->key_end - start};
}

TOPK_INLINE uint32_t
topk_table_hash(const topk_table *table, topk_bytes key)
{
	return topk_hash_key(topk_hash_secret(table->hashing), key);
}

/* Brings a hash up to date, should the table have moved to SipHash since. */
TOPK_INLINE uint32_t
topk_table_rehash(const topk_table *table, topk_bytes key, uint32_t hash,
				  topk_hashing hashed_with)
{
	return TOPK_UNLIKELY(table->hashing != hashed_with)
			   ? topk_hash_slowly(table->hashing, key)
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
topk_table_find(const topk_table *table, topk_bytes key, uint32_t hash,
				topk_probe *probe)
{
	uint32_t mask = table->mask;

	for (uint32_t slot = hash & mask;; slot = (slot + 1) & mask)
	{
		uint32_t occupant = table->index[slot];
		uint32_t position = occupant & mask;

		*probe = (topk_probe) {hash, slot};
		if (occupant == 0)
			return 0;
		if ((occupant ^ hash) <= mask &&
			topk_bytes_equal(key, topk_table_key(table, position)))
			return table->counters[position].count == TOPK_RETIRED ? 0
																   : position;
	}
}

TOPK_INLINE uint32_t
topk_probe_length(const topk_table *table, topk_probe probe)
{
	return ((probe.slot - probe.hash) & table->mask) + 1;
}

TOPK_INLINE bool
topk_probe_is_suspect(const topk_table *table, topk_probe probe)
{
	return topk_probe_length(table, probe) > TOPK_LONGEST_PROBE;
}

/* Adds a key that the probe did not find, and returns its position. */
TOPK_INLINE uint32_t
topk_table_append(topk_table *table, topk_bytes key, topk_probe probe,
				  uint64_t count)
{
	if (TOPK_UNLIKELY((table->used + 1) >> table->counter_bits ||
					  table->counters[table->used].key_end +
							  topk_max(key.length, TOPK_COPY_PADDING) >
						  table->key_room ||
					  topk_probe_is_suspect(table, probe)))
		probe = topk_table_prepare(table, key, probe);

	uint32_t position = ++table->used;
	uint32_t start = table->counters[position - 1].key_end;

	table->counters[position] =
		(topk_counter) {count, probe.hash, start + (uint32_t) key.length};
	table->index[probe.slot] = (probe.hash & ~table->mask) | position;
	topk_bytes_copy_padded(table->keys + start, key);
	return position;
}

/* Returns a key's position, after appending it with a count if it is new. */
TOPK_INLINE uint32_t
topk_table_enter(topk_table *table, topk_bytes key, uint32_t hash,
				 uint64_t count, bool *added)
{
	topk_probe probe;
	uint32_t position = topk_table_find(table, key, hash, &probe);

	*added = position == 0;
	return position ? position : topk_table_append(table, key, probe, count);
}

TOPK_INLINE void
topk_table_retire(topk_table *table, uint32_t position)
{
	table->counters[position].count = TOPK_RETIRED;
	table->retired++;
	table->retired_key_bytes += topk_table_key(table, position).length;
}

#endif
