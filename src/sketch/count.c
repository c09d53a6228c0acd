/* What a row does under each eviction rule, and the passes of a batch. */
#include "count.h"

/* Space-Saving: the count of a smallest key becomes the error, and it goes. */
TOPK_INLINE void
evict(topk_sketch *sketch)
{
	topk_table *table = &sketch->table;
	uint32_t victim =
		topk_victims_take(sketch->victims, table, sketch->weighted);

	topk_sketch_raise_floor(sketch, table->counters[victim].count);
	topk_table_retire(table, victim);
}

/* The algorithm is passed apart so that a loop compiles to one rule alone. */
TOPK_INLINE void
count_row(topk_sketch *sketch, topk_algorithm algorithm, topk_bytes key,
		  uint32_t hash, uint64_t weight)
{
	topk_table *table = &sketch->table;
	bool space_saving = algorithm == TOPK_SPACE_SAVING;
	topk_probe probe;
	uint32_t position = topk_table_find_hashed(table, key, hash, &probe);

	if (position)
	{
		table->counters[position].count += weight;
		return;
	}
	if (space_saving && topk_table_size(table) >= sketch->key_limit)
		evict(sketch);
	position = topk_table_append(table, key, probe, sketch->floor + weight);
	if (space_saving)
		table->notes[position] = sketch->floor;
	else if (TOPK_UNLIKELY(table->used > sketch->key_limit))
		topk_sketch_purge(sketch);
}

/* False where the total would overflow. */
static bool
add_to_total(topk_sketch *sketch, uint64_t weight, uint32_t rows)
{
	if (weight > TOPK_MAX_TOTAL - sketch->facts.total)
		return false;
	sketch->facts.total += weight;
	sketch->weighted |= weight != rows;
	return true;
}

topk_status
topk_count_one(topk_sketch *sketch, topk_bytes key, uint64_t weight)
{
	if (key.length > TOPK_MAX_FRAME_BYTES)
		return topk_status_of(TOPK_TOO_LARGE);
	if (!add_to_total(sketch, weight, 1))
		return topk_status_of(TOPK_TOTAL_OVERFLOW);
	count_row(sketch, sketch->facts.algorithm, key,
			  topk_table_hash(&sketch->table, key), weight);
	return topk_sketch_check_size(sketch);
}

TOPK_INLINE topk_bytes
row_key(const topk_batch *batch, const topk_counter *row)
{
	return (topk_bytes){batch->keys + row[-1].key_end,
						row->key_end - row[-1].key_end};
}

/* Saturates, since anything past TOPK_MAX_TOTAL is refused alike. */
static uint64_t
batch_weight(const topk_batch *batch)
{
	uint64_t sum = 0;
	uint64_t high_bits = 0;

	for (size_t i = 1; i <= batch->size; i++)
	{
		sum += batch->rows[i].count;
		high_bits |= sum;
	}
	return high_bits > TOPK_MAX_TOTAL ? UINT64_MAX : sum;
}

/*
 * A hit may be counted out of turn if no eviction in the batch could notice.
 * Returns the count above which that is certain.
 */
static uint64_t
safe_count(const topk_batch *batch, const topk_sketch *sketch, uint64_t weight)
{
	const topk_table *table = &sketch->table;

	if (topk_table_size(table) + batch->size <= sketch->key_limit)
		return TOPK_RETIRED;
	if (sketch->facts.algorithm == TOPK_FREQUENT_ITEMS)
		return UINT64_MAX;

	/* The minimum is at most the newest count, and rises at most by weight. */
	return table->counters[table->used].count + weight;
}

/* Counts the safe hits in their first slot, and sets their weights to 0. */
static void
count_safe_hits(topk_batch *batch, topk_table *table, uint64_t safe)
{
	struct
	{
		uint32_t row;
		uint32_t position;
	} likely[TOPK_BATCH_ROWS];
	const topk_table fixed = *table;
	size_t count = 0;

	for (uint32_t i = 1, size = batch->size; i <= size; i++)
	{
		uint32_t position =
			topk_table_first_candidate(&fixed, batch->rows[i].hash);

		likely[count].row = i;
		likely[count].position = position;
		count += position > 0;
	}
	for (size_t i = 0; i < count; i++)
	{
		topk_counter *row = &batch->rows[likely[i].row];
		topk_counter *counter = &fixed.counters[likely[i].position];

		if (topk_bytes_equal(row_key(batch, row),
							 topk_table_key(&fixed, likely[i].position)))
		{
			uint64_t moved = row->count & -(uint64_t) (counter->count > safe);

			counter->count += moved;
			row->count -= moved;
		}
	}
}

TOPK_INLINE void
count_the_rest(const topk_batch *batch, topk_sketch *sketch,
			   topk_algorithm algorithm)
{
	const uint8_t *hashed_with = sketch->table.fast_secret;
	const topk_counter *rest[TOPK_BATCH_ROWS];
	size_t count = 0;

	for (size_t i = 1, size = batch->size; i <= size; i++)
	{
		rest[count] = &batch->rows[i];
		count += batch->rows[i].count > 0;
	}
	for (size_t i = 0; i < count; i++)
	{
		topk_bytes key = row_key(batch, rest[i]);
		uint32_t hash =
			topk_table_rehash(&sketch->table, key, rest[i]->hash, hashed_with);

		count_row(sketch, algorithm, key, hash, rest[i]->count);
	}
}

topk_status
topk_batch_flush(topk_batch *batch, topk_sketch *sketch)
{
	uint64_t weight = batch_weight(batch);

	if (!add_to_total(sketch, weight, batch->size))
		return topk_status_of(TOPK_TOTAL_OVERFLOW);

	uint64_t safe = safe_count(batch, sketch, weight);

	if (safe != UINT64_MAX)
		count_safe_hits(batch, &sketch->table, safe);
	if (sketch->facts.algorithm == TOPK_SPACE_SAVING)
		count_the_rest(batch, sketch, TOPK_SPACE_SAVING);
	else
		count_the_rest(batch, sketch, TOPK_FREQUENT_ITEMS);
	batch->size = 0;
	return topk_sketch_check_size(sketch);
}

topk_status
topk_batch_add(topk_batch *batch, topk_sketch *sketch, topk_bytes key,
			   uint64_t weight)
{
	topk_status status = topk_batch_has_room(batch, key)
							 ? topk_ok()
							 : topk_batch_flush(batch, sketch);

	if (topk_failed(status))
		return status;

	/* A batch of so few would not repay the copying. */
	if (batch->size == 0 && key.length > TOPK_BATCH_KEY_BYTES / 8)
		return topk_count_one(sketch, key, weight);
	topk_batch_push(batch, sketch, key, weight);
	return status;
}
