/*
 * Most entries of a sketch tie on a small count, and their keys tend to share
 * prefixes: the worst case for a comparison sort. This is a most-significant-
 * digit radix sort over 64-bit words instead. An entry's first word is its
 * excess, inverted; each later one is the next seven bytes of its key.
 */
#include "sketch/format/sort.h"

constexpr int DIGIT_BITS = 8;
constexpr int FEW_ITEMS = 16;
constexpr int KEY_BYTES_PER_WORD = 7;

/* In a word's low byte, in place of the number of key bytes above it. */
constexpr int KEY_GOES_ON = 8;

typedef struct item
{
	uint64_t word;
	const topk_entry *entry;
} item;

/* Items that agree on every word before their current one. */
typedef struct group
{
	item *items;
	size_t count;
	size_t next_key_offset;
} group;

typedef struct sorter
{
	item *scratch;
	const item *unwanted;
	bool by_lower; /* and then by no key: each step keeps the order of ties */
} sorter;

TOPK_INLINE uint64_t
key_word(topk_bytes key, size_t offset)
{
	size_t left = key.length - offset;
	uint64_t word = 0;

	if (key.length >= 8)
	{
		/* Near the end, load the last eight and shift the seen ones out. */
		size_t taken = left < 8 ? left : 8;

		word = __builtin_bswap64(topk_load_64(key.data + offset + taken - 8));
		/* NOLINTNEXTLINE(*.BitwiseShift): common_bytes() leaves a byte. */
		return (word << 8 * (8 - taken) & ~(uint64_t) 0xff) | taken;
	}
	for (size_t i = 0; i < left; i++)
		word |= (uint64_t) key.data[offset + i] << (56 - 8 * i);
	return word | left;
}

/* How many bytes past an offset a group's keys all share, in whole words. */
static size_t
common_bytes(const group *tied, size_t offset)
{
	topk_bytes first = tied->items[0].entry->key;
	size_t end = SIZE_MAX;

	for (size_t i = 0; i < tied->count && end > offset; i++)
	{
		topk_bytes key = tied->items[i].entry->key;
		size_t at = offset;

		/* Each key must have a byte left for its next word. */
		end = topk_min(end, key.length - (key.length > 0));
		while (at + 8 <= end &&
			   topk_load_64(key.data + at) == topk_load_64(first.data + at))
			at += 8;
		end = at;
		topk_pace(i);
	}
	return end - offset;
}

/* Returns false if the keys have ended. Only a damaged frame has such ties. */
static bool
load_next_words(group *tied)
{
	if (tied->next_key_offset > 0 &&
		(tied->items[0].word & 0xff) != KEY_GOES_ON)
		return false;

	/* A long prefix would otherwise cost a pass over the keys for each word. */
	tied->next_key_offset += common_bytes(tied, tied->next_key_offset);
	for (size_t i = 0; i < tied->count; i++)
		tied->items[i].word =
			key_word(tied->items[i].entry->key, tied->next_key_offset);
	tied->next_key_offset += KEY_BYTES_PER_WORD;
	return true;
}

TOPK_INLINE bool
item_precedes(item a, item b, bool by_lower)
{
	return a.word != b.word || by_lower
			   ? a.word < b.word
			   : topk_bytes_precede(a.entry->key, b.entry->key);
}

static void
insertion_sort(item *items, size_t count, bool by_lower)
{
	for (size_t i = 1; i < count; i++)
	{
		item moving = items[i];
		size_t at = i;

		for (; at > 0 && item_precedes(moving, items[at - 1], by_lower); at--)
			items[at] = items[at - 1];
		items[at] = moving;
	}
}

static void sort_group(const sorter *sort, group whole);

/*
 * Deals a group into buckets by the top digit of word - low. Sorts all but the
 * largest, which it returns, so that the recursion stays logarithmic.
 */
static group
split(const sorter *sort, group whole, uint64_t low, uint64_t spread)
{
	unsigned bits = topk_bits_needed(spread);
	unsigned shift = bits > DIGIT_BITS ? bits - DIGIT_BITS : 0;
	size_t buckets = (spread >> shift) + 1;
	uint32_t ends[1 << DIGIT_BITS];

	memset(ends, 0, buckets * sizeof(*ends));
	for (size_t i = 0; i < whole.count; i++)
		ends[(whole.items[i].word - low) >> shift]++;
	for (uint32_t bucket = 0, start = 0; bucket < buckets; bucket++)
	{
		uint32_t size = ends[bucket];

		ends[bucket] = start;
		start += size;
	}
	for (size_t i = 0; i < whole.count; i++)
		sort->scratch[ends[(whole.items[i].word - low) >> shift]++] =
			whole.items[i];
	memcpy(whole.items, sort->scratch, whole.count * sizeof(item));

	group largest = {whole.items, 0, whole.next_key_offset};

	for (size_t bucket = 0, start = 0; bucket < buckets; start = ends[bucket++])
	{
		group part = {whole.items + start, ends[bucket] - start,
					  whole.next_key_offset};

		if (part.count < 2)
			continue;
		sort_group(sort, part.count > largest.count ? largest : part);
		if (part.count > largest.count)
			largest = part;
	}
	return largest;
}

static void
sort_group(const sorter *sort, group whole)
{
	while (whole.count > 1 && whole.items < sort->unwanted)
	{
		uint64_t low = UINT64_MAX;
		uint64_t high = 0;

		if (whole.count > FEW_ITEMS)
			topk_host_note_work(whole.count);
		for (size_t i = 0; i < whole.count; i++)
		{
			uint64_t word = whole.items[i].word;

			low = word < low ? word : low;
			high = word > high ? word : high;
		}
		if (low == high)
		{
			if (sort->by_lower || !load_next_words(&whole))
				return;
		}
		else if (whole.count <= FEW_ITEMS)
		{
			insertion_sort(whole.items, whole.count, sort->by_lower);
			return;
		}
		else
			whole = split(sort, whole, low, high - low);
	}
}

static void
sort_entries(topk_entry *entries, size_t count, size_t wanted, bool by_lower)
{
	if (wanted > count)
		wanted = count;

	/* The scratch items are done with before the sorted entries need room. */
	item *items = topk_host_allocate(count * (sizeof(item) + sizeof(*entries)));
	sorter sort = {items + count, items + wanted, by_lower};
	topk_entry *sorted = (topk_entry *) sort.scratch;

	for (size_t i = 0; i < count; i++)
		items[i] = (item){~(by_lower ? entries[i].lower : entries[i].excess),
						  &entries[i]};
	sort_group(&sort, (group){items, count, 0});
	for (size_t i = 0; i < wanted; i++)
	{
		sorted[i] = *items[i].entry;
		topk_pace(i);
	}
	memcpy(entries, sorted, wanted * sizeof(*entries));
	topk_host_free(items);
}

void
topk_sort(topk_entry *entries, size_t count, size_t wanted)
{
	sort_entries(entries, count, wanted, false);
}

void
topk_sort_by_lower(topk_entry *entries, size_t count, size_t wanted)
{
	sort_entries(entries, count, wanted, true);
}
