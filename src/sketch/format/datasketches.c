/* Reading and writing DataSketches images. */
#include "sketch/format/datasketches.h"

#include "sketch/table/table.h"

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

constexpr int WORD_BYTES = 8;
constexpr int EMPTY_PREAMBLE_BYTES = 8;
constexpr int FULL_PREAMBLE_BYTES = 32;
constexpr int ITEM_BYTES = WORD_BYTES + TOPK_LENGTH_BYTES;
constexpr int SERIAL_VERSION = 1;
constexpr int FAMILY = 10;
constexpr int SMALLEST_LG = 3;

/* Implementations have set either of these two bits, or both. */
constexpr int EMPTY_FLAGS = 5;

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
add_item(topk_draft *draft, topk_table *seen, topk_bytes key, uint64_t count)
{
	bool added;
	uint32_t position =
		topk_table_enter(seen, key, topk_table_hash(seen, key), 1, &added);
	topk_entry *entry = &draft->entries[position - 1];

	if (added)
		draft->entries[draft->size++] = (topk_entry){.key = key};
	entry->lower = entry->excess += count;
}

static topk_status
read_items(topk_bytes image, uint32_t items, topk_draft *draft,
		   topk_table *seen)
{
	const uint8_t *counts = image.data + FULL_PREAMBLE_BYTES;
	const uint8_t *at = counts + (size_t) items * WORD_BYTES;
	size_t key_bytes =
		image.length - FULL_PREAMBLE_BYTES - (size_t) items * ITEM_BYTES;
	uint64_t allowance = draft->facts.total - draft->facts.error;

	topk_table_reserve(seen, items, key_bytes);
	for (size_t i = 0; i < items; i++)
	{
		topk_bytes key = {at + TOPK_LENGTH_BYTES, topk_load_32(at)};
		uint64_t count = topk_load_64(counts + i * WORD_BYTES);

		if (key.length > key_bytes)
			return topk_malformed("keys run past the end");
		if (count > allowance)
			return topk_malformed("counts and error exceed the total");
		if (count > 0)
			add_item(draft, seen, key, count);
		at = key.data + key.length;
		key_bytes -= key.length;
		allowance -= count;
		topk_pace(i);
	}
	return key_bytes > 0 ? topk_malformed("bytes follow the last key")
						 : topk_ok();
}

static topk_status
read_preamble(topk_bytes image, topk_facts *facts, uint32_t *items)
{
	topk_status status = check_preamble(image);

	if (topk_failed(status))
		return status;
	if (image.data[AT_LG_MAX] < topk_bits_needed(TOPK_MAX_CAPACITY))
		facts->capacity = (uint32_t) 1 << image.data[AT_LG_MAX];
	if (image.length == EMPTY_PREAMBLE_BYTES)
		return status;

	*items = topk_load_32(image.data + AT_ITEMS);
	facts->total = topk_load_64(image.data + AT_TOTAL);
	facts->error = topk_load_64(image.data + AT_ERROR);
	if (!map_holds(image.data[AT_LG_CUR], *items))
		return topk_malformed("more items than the map size allows");
	if ((uint64_t) *items * ITEM_BYTES > image.length - FULL_PREAMBLE_BYTES)
		return topk_malformed("items run past the end");
	if (facts->total > TOPK_MAX_TOTAL)
		return topk_status_of(TOPK_TOTAL_OVERFLOW);
	if (facts->error > facts->total)
		return topk_malformed("error exceeds the total");
	return status;
}

topk_status
topk_datasketches_read(topk_bytes image, topk_draft *draft)
{
	topk_facts facts = {.algorithm = TOPK_FREQUENT_ITEMS,
						.capacity = TOPK_MAX_CAPACITY};
	uint32_t items = 0;
	topk_status status = read_preamble(image, &facts, &items);
	topk_table seen;

	*draft = topk_draft_create(&facts, topk_failed(status) ? 0 : items);
	if (topk_failed(status) || image.length == EMPTY_PREAMBLE_BYTES)
		return status;
	topk_table_init(&seen, TOPK_HASH_FAST);
	status = read_items(image, items, draft, &seen);
	topk_table_free(&seen);
	return status;
}

/*
 * A sketch with a total but no keys is not empty, so it takes the long form. A
 * long form with no items crashes the DataSketches PostgreSQL extension. So we
 * write one item of count 0, which readers skip.
 */
static topk_draft
with_items(const topk_draft *draft)
{
	static topk_entry filler = {.key = {(const uint8_t *) "", 0}};

	if (draft->size == 0 && draft->facts.total > 0)
		return (topk_draft){
			.facts = draft->facts, .size = 1, .entries = &filler};
	return *draft;
}

static size_t
preamble_bytes(const topk_draft *items)
{
	return items->size == 0 ? EMPTY_PREAMBLE_BYTES : FULL_PREAMBLE_BYTES;
}

static size_t
image_bytes(const topk_draft *items)
{
	size_t bytes = preamble_bytes(items);

	for (uint32_t i = 0; i < items->size; i++)
		bytes += ITEM_BYTES + items->entries[i].key.length;
	return bytes;
}

topk_bytes
topk_datasketches_write(const topk_draft *draft)
{
	topk_draft items = with_items(draft);
	size_t length = image_bytes(&items);
	uint8_t *image = topk_host_allocate_result(length);
	size_t preamble = preamble_bytes(&items);
	unsigned lg_max = topk_bits_needed(items.facts.capacity) - 1;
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
		return (topk_bytes){image, length};
	}
	topk_store_32(image + AT_ITEMS, items.size);
	topk_store_64(image + AT_TOTAL, items.facts.total);
	topk_store_64(image + AT_ERROR, items.facts.error);

	uint8_t *at = image + preamble + (size_t) items.size * WORD_BYTES;

	for (size_t i = 0; i < items.size; i++)
	{
		topk_bytes key = items.entries[i].key;

		topk_store_64(image + preamble + i * WORD_BYTES,
					  items.entries[i].excess);
		topk_store_32(at, key.length);
		topk_bytes_copy(at + TOPK_LENGTH_BYTES, key);
		at += TOPK_LENGTH_BYTES + key.length;
		topk_pace(i);
	}
	return (topk_bytes){image, length};
}
