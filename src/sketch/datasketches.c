/* Reading and writing DataSketches images. */
#include "datasketches.h"

enum
{
	AT_PREAMBLE_WORDS = 0,
	AT_VERSION = 1,
	AT_FAMILY = 2,
	AT_LG_MAX = 3,
	AT_LG_CUR = 4,
	AT_FLAGS = 5,
	AT_ITEMS = 8,
	AT_TOTAL = 16,
	AT_ERROR = 24
};

#define WORD_BYTES 8
#define EMPTY_PREAMBLE_BYTES 8
#define FULL_PREAMBLE_BYTES 32
#define ITEM_BYTES (WORD_BYTES + TOPK_LENGTH_BYTES)
#define SERIAL_VERSION 1
#define FAMILY 10
#define SMALLEST_LG 3

/* Implementations have set either of these two bits, or both. */
#define EMPTY_FLAGS 5

static bool
map_holds(unsigned lg, uint32_t items)
{
	return lg > 32 || items <= (uint64_t) 3 << (lg - 2);
}

static topk_status
check_preamble(topk_bytes image)
{
	const uint8_t *at = image.data;

	if (image.length < EMPTY_PREAMBLE_BYTES)
		return topk_malformed("length is below the 8 bytes of an empty image");
	if (at[AT_VERSION] != SERIAL_VERSION)
		return topk_malformed("serial version is not 1");
	if (at[AT_FAMILY] != FAMILY)
		return topk_malformed("family is not 10, frequent items");
	if (at[AT_LG_CUR] < SMALLEST_LG || at[AT_LG_CUR] > at[AT_LG_MAX])
		return topk_malformed("map size is not between 8 and the capacity");
	if (at[AT_FLAGS] & ~EMPTY_FLAGS)
		return topk_malformed("flags are unknown");

	bool empty = at[AT_FLAGS] != 0;
	size_t preamble = empty ? EMPTY_PREAMBLE_BYTES : FULL_PREAMBLE_BYTES;

	if (at[AT_PREAMBLE_WORDS] != preamble / WORD_BYTES)
		return topk_malformed("preamble length disagrees with the flags");
	if (empty ? image.length != preamble : image.length < preamble)
		return topk_malformed("length disagrees with the preamble");
	return topk_ok();
}

/* Java can write a key twice, and then its counts add up. */
static void
add_item(topk_sketch *sketch, topk_bytes key, uint64_t count)
{
	topk_probe probe;
	uint32_t position = topk_table_find(&sketch->table, key, &probe);

	if (position)
		sketch->table.counters[position].count += count;
	else if (count > 0)
		topk_table_append(&sketch->table, key, probe, sketch->floor + count);
}

static topk_status
read_items(topk_bytes image, uint32_t items, topk_sketch *sketch)
{
	const uint8_t *counts = image.data + FULL_PREAMBLE_BYTES;
	const uint8_t *at = counts + (size_t) items * WORD_BYTES;
	size_t key_bytes =
		image.length - FULL_PREAMBLE_BYTES - (size_t) items * ITEM_BYTES;
	uint64_t allowance = sketch->facts.total - sketch->facts.error;

	topk_table_reserve(&sketch->table, items, key_bytes);
	for (size_t i = 0; i < items; i++)
	{
		topk_bytes key = {at + TOPK_LENGTH_BYTES, topk_load_32(at)};
		uint64_t count = topk_load_64(counts + i * WORD_BYTES);

		if (key.length > key_bytes)
			return topk_malformed("keys run past the end");
		if (count > allowance)
			return topk_malformed("counts and error exceed the total");
		add_item(sketch, key, count);
		at = key.data + key.length;
		key_bytes -= key.length;
		allowance -= count;
		topk_pace(i);
	}
	return key_bytes > 0 ? topk_malformed("bytes follow the last key")
						 : topk_ok();
}

static topk_status
read_image(topk_bytes image, topk_sketch *sketch)
{
	topk_status status = check_preamble(image);

	if (topk_failed(status))
		return status;
	if (image.data[AT_LG_MAX] < topk_bit_width(TOPK_MAX_CAPACITY))
		sketch->facts.capacity = (uint32_t) 1 << image.data[AT_LG_MAX];
	if (image.length == EMPTY_PREAMBLE_BYTES)
		return status;

	uint32_t items = topk_load_32(image.data + AT_ITEMS);

	sketch->facts.total = topk_load_64(image.data + AT_TOTAL);
	sketch->facts.error = topk_load_64(image.data + AT_ERROR);
	if (!map_holds(image.data[AT_LG_CUR], items))
		return topk_malformed("more items than the map size allows");
	if ((uint64_t) items * ITEM_BYTES > image.length - FULL_PREAMBLE_BYTES)
		return topk_malformed("items run past the end");
	if (sketch->facts.total > TOPK_MAX_TOTAL)
		return topk_status_of(TOPK_TOTAL_OVERFLOW);
	if (sketch->facts.error > sketch->facts.total)
		return topk_malformed("error exceeds the total");
	return read_items(image, items, sketch);
}

topk_status
topk_datasketches_read(topk_bytes image, topk_sketch *sketch, topk_draft *draft)
{
	topk_sketch_init(sketch, TOPK_FREQUENT_ITEMS, TOPK_MAX_CAPACITY);

	topk_status status = read_image(image, sketch);

	*draft = topk_sketch_draft(sketch);
	if (topk_failed(status))
		return status;

	/*
	 * DataSketches samples its median and merges sketches of unlike sizes, so
	 * its error can be more than its capacity promises here.
	 */
	topk_draft_settle(draft);
	for (uint32_t capacity = draft->facts.capacity;
		 capacity >= TOPK_MIN_CAPACITY; capacity /= 2)
		if (!topk_failed(topk_draft_resize(draft, capacity)))
			return status;
	return topk_malformed("error is too large for the total at any capacity");
}

/*
 * A sketch with a total but no keys is not empty, and takes the long form. With
 * no item that crashes the DataSketches PostgreSQL extension, so it gets one of
 * count 0, which readers skip.
 */
static topk_draft
with_items(const topk_draft *draft)
{
	static topk_entry filler = {.key = {(const uint8_t *) "", 0}};

	if (draft->size == 0 && draft->facts.total > 0)
		return (topk_draft){draft->facts, 1, &filler};
	return *draft;
}

static size_t
preamble_bytes(const topk_draft *items)
{
	return items->size == 0 ? EMPTY_PREAMBLE_BYTES : FULL_PREAMBLE_BYTES;
}

topk_status
topk_datasketches_length(const topk_draft *draft, size_t *length)
{
	topk_draft items = with_items(draft);

	*length = preamble_bytes(&items);
	for (uint32_t i = 0; i < items.size; i++)
		*length += ITEM_BYTES + items.entries[i].key.length;
	return topk_status_of(items.facts.algorithm == TOPK_FREQUENT_ITEMS
							  ? TOPK_OK
							  : TOPK_WRONG_ALGORITHM);
}

void
topk_datasketches_write(uint8_t *image, const topk_draft *draft)
{
	topk_draft items = with_items(draft);
	size_t preamble = preamble_bytes(&items);
	unsigned lg_max = topk_bit_width(items.facts.capacity) - 1;
	unsigned lg_cur = SMALLEST_LG;

	while (!map_holds(lg_cur, items.size))
		lg_cur++;
	memset(image, 0, preamble);
	image[AT_PREAMBLE_WORDS] = preamble / WORD_BYTES;
	image[AT_VERSION] = SERIAL_VERSION;
	image[AT_FAMILY] = FAMILY;
	image[AT_LG_MAX] = lg_max > lg_cur ? lg_max : lg_cur;
	image[AT_LG_CUR] = lg_cur;
	if (preamble == EMPTY_PREAMBLE_BYTES)
	{
		image[AT_FLAGS] = EMPTY_FLAGS;
		return;
	}
	topk_store_32(image + AT_ITEMS, items.size);
	topk_store_64(image + AT_TOTAL, items.facts.total);
	topk_store_64(image + AT_ERROR, items.facts.error);

	uint8_t *at = image + preamble + (size_t) items.size * WORD_BYTES;

	for (size_t i = 0; i < items.size; i++)
	{
		topk_bytes key = items.entries[i].key;

		topk_store_64(image + preamble + i * WORD_BYTES,
					  items.entries[i].stored);
		topk_store_32(at, key.length);
		topk_bytes_copy(at + TOPK_LENGTH_BYTES, key);
		at += TOPK_LENGTH_BYTES + key.length;
		topk_pace(i);
	}
}
