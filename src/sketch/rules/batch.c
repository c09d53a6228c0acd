/* The passes that a batch of rows goes through. */
#include "sketch/rules/batch.h"

#include "sketch/rules/filtered.h"
#include "sketch/rules/frequent_items.h"
#include "sketch/rules/space_saving.h"

/* No count is above this, so no row may be counted out of turn. */
constexpr uint64_t NONE_IS_SAFE = UINT64_MAX;

static_assert(sizeof(topk_batch) <= 4096, "batch outgrew its size class");

/* The rule is a separate argument so that a loop compiles to one rule alone. */
TOPK_INLINE void
apply_rule(topk_tally *tally, topk_rule rule, topk_bytes key, uint32_t hash,
		   uint64_t weight)
{
	if (rule == TOPK_RULE_FILTERED)
		topk_filtered_count(tally, key, hash, weight);
	else if (rule == TOPK_RULE_FREQUENT_ITEMS)
		topk_frequent_items_count(tally, key, hash, weight);
	else
		topk_space_saving_count(tally, key, hash, weight);
}

/* Returns false if the total would overflow. */
static bool
add_to_total(topk_tally *tally, uint64_t weight, size_t rows)
{
	if (weight > TOPK_MAX_TOTAL - tally->total)
		return false;
	tally->total += weight;
	tally->rows = topk_min(tally->rows + rows, UINT8_MAX);
	tally->weighted |= weight != rows;
	return true;
}

topk_status
topk_tally_add(topk_tally *tally, topk_bytes key, uint64_t weight)
{
	if (key.length > TOPK_MAX_FRAME_BYTES)
		return topk_status_of(TOPK_TOO_LARGE);
	if (!add_to_total(tally, weight, 1))
		return topk_status_of(TOPK_TOTAL_OVERFLOW);
	apply_rule(tally, tally->rule, key, topk_table_hash(&tally->table, key),
			   weight);
	return topk_tally_check_size(tally);
}

TOPK_INLINE topk_bytes
key_of(const topk_row *row)
{
	return (topk_bytes){row->key, row->key_length};
}

/* Saturates, since anything past TOPK_MAX_TOTAL is refused alike. */
static uint64_t
sum_weights(const topk_row *rows, size_t count)
{
	uint64_t sum = 0;
	uint64_t high_bits = 0;

	for (size_t i = 0; i < count; i++)
	{
		sum += rows[i].weight;
		high_bits |= sum;
	}
	return high_bits > TOPK_MAX_TOTAL ? UINT64_MAX : sum;
}

static bool
may_shed_keys(const topk_tally *tally, size_t rows)
{
	if (tally->rule != TOPK_RULE_FILTERED)
		return topk_tally_size(tally) + rows > topk_tally_key_limit(tally);
	return topk_filtered_is_full(tally, rows, rows * TOPK_BATCH_KEY_BYTES);
}

/*
 * A row whose key is held may be counted out of turn, provided that this cannot
 * change which keys the other rows evict. Returns the count above which a key
 * is safe in that way.
 */
static uint64_t
safe_count(const topk_tally *tally, size_t rows, uint64_t weight)
{
	const topk_table *table = &tally->table;

	if (!may_shed_keys(tally, rows))
		return TOPK_RETIRED;
	if (tally->rule != TOPK_RULE_SPACE_SAVING)
		return NONE_IS_SAFE;

	/*
	 * The smallest count is no more than the newest key's, and the whole batch
	 * raises it by no more than its weight.
	 */
	return table->counters[table->used].count + weight;
}

/* Counts the safe keys that lie in their first slot, and zeroes their rows. */
static void
count_safe_hits(topk_table *table, topk_row *rows, size_t count, uint64_t safe)
{
	struct
	{
		uint32_t row;
		uint32_t position;
	} likely[TOPK_BATCH_ROWS];
	const topk_table fixed = *table;
	size_t found = 0;

	for (uint32_t i = 0; i < count; i++)
	{
		uint32_t position = topk_table_first_candidate(&fixed, rows[i].hash);

		likely[found].row = i;
		likely[found].position = position;
		found += position > 0;
	}
	for (size_t i = 0; i < found; i++)
	{
		topk_row *row = &rows[likely[i].row];
		topk_counter *counter = &fixed.counters[likely[i].position];

		if (topk_bytes_equal(key_of(row),
							 topk_table_key(&fixed, likely[i].position)))
		{
			uint64_t moved = row->weight & -(uint64_t) (counter->count > safe);

			counter->count += moved;
			row->weight -= moved;
		}
	}
}

TOPK_INLINE void
count_the_rest(topk_tally *tally, topk_rule rule, const topk_row *rows,
			   size_t count)
{
	topk_hashing hashed_with = tally->table.hashing;
	const topk_row *rest[TOPK_BATCH_ROWS];
	size_t left = 0;

	for (size_t i = 0; i < count; i++)
	{
		rest[left] = &rows[i];
		left += rows[i].weight > 0;
	}
	if (rule == TOPK_RULE_FILTERED && tally->rule_state)
		for (size_t i = 0; i < left; i++)
			__builtin_prefetch(
				topk_filter_bucket(tally->rule_state, rest[i]->hash));
	for (size_t i = 0; i < left; i++)
	{
		topk_bytes key = key_of(rest[i]);
		uint32_t hash =
			topk_table_rehash(&tally->table, key, rest[i]->hash, hashed_with);

		apply_rule(tally, rule, key, hash, rest[i]->weight);
	}
}

/* Takes up to TOPK_BATCH_ROWS rows that have their hashes. */
static topk_status
count_batch(topk_tally *tally, topk_row *rows, size_t count)
{
	uint64_t weight = sum_weights(rows, count);

	if (!add_to_total(tally, weight, count))
		return topk_status_of(TOPK_TOTAL_OVERFLOW);

	uint64_t safe = safe_count(tally, count, weight);

	if (safe != NONE_IS_SAFE)
		count_safe_hits(&tally->table, rows, count, safe);
	if (tally->rule == TOPK_RULE_FILTERED)
		count_the_rest(tally, TOPK_RULE_FILTERED, rows, count);
	else if (tally->rule == TOPK_RULE_FREQUENT_ITEMS)
		count_the_rest(tally, TOPK_RULE_FREQUENT_ITEMS, rows, count);
	else
		count_the_rest(tally, TOPK_RULE_SPACE_SAVING, rows, count);
	return topk_tally_check_size(tally);
}

/*
 * Hashes rows until a batch is full or a key is long, and returns how many. It
 * also prefetches some bytes for each. A processor can have only a few loads
 * under way, so prefetches cost nothing only if they are spread like this.
 */
static size_t
hash_batch(const topk_tally *tally, topk_row *rows, size_t count,
		   topk_bytes *ahead, size_t bytes_a_row)
{
	const uint8_t *secret = topk_hash_secret(tally->table.hashing);
	topk_bytes left = *ahead;
	size_t hashed = 0;

	count = topk_min(count, TOPK_BATCH_ROWS);
	for (; hashed < count && rows[hashed].key_length <= TOPK_BATCH_KEY_BYTES;
		 hashed++)
	{
		topk_prefetch_some(&left, bytes_a_row);
		rows[hashed].hash = topk_hash_key(secret, key_of(&rows[hashed]));
	}
	*ahead = left;
	return hashed;
}

/* Long keys go singly, so that the limit on size is checked after each. */
topk_status
topk_tally_add_many(topk_tally *tally, topk_row *rows, size_t count,
					topk_bytes ahead)
{
	size_t bytes_a_row = ahead.length / topk_max(count, 1) + 1;
	topk_status status = topk_ok();

	for (size_t at = 0; at < count && !topk_failed(status);)
	{
		size_t hashed =
			hash_batch(tally, rows + at, count - at, &ahead, bytes_a_row);

		status = hashed > 0 ? count_batch(tally, rows + at, hashed)
							: topk_tally_add(tally, key_of(&rows[at]),
											 rows[at].weight);
		at += topk_max(hashed, 1);
	}
	return status;
}

static void
empty_batch(topk_batch *batch, const topk_tally *tally)
{
	batch->secret = topk_hash_secret(tally->table.hashing);
	batch->size = 0;
	batch->key_bytes = 0;
}

topk_batch *
topk_batch_create(topk_tally *tally)
{
	topk_batch *batch =
		topk_host_allocate_beside(tally->table.counters, sizeof(*batch));

	empty_batch(batch, tally);
	return batch;
}

topk_status
topk_batch_flush(topk_batch *batch, topk_tally *tally)
{
	/* A row that went around the batch may have changed the table's hash. */
	if (batch->secret && tally->table.hashing == TOPK_HASH_STRONG)
		hash_batch(tally, batch->rows, batch->size, &TOPK_NO_BYTES, 0);

	topk_status status = count_batch(tally, batch->rows, batch->size);

	empty_batch(batch, tally);
	return status;
}

void
topk_batch_for_each(const topk_batch *batch, topk_row_taker take, void *context)
{
	for (uint32_t i = 0; i < batch->size; i++)
		take(context, key_of(&batch->rows[i]), batch->rows[i].weight);
}
