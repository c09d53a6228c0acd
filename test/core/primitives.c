/* The hand-made primitives against the C library's. */
#include "core/tests.h"
#include "sketch/table/select.h"
#include "sketch/format/sort.h"

constexpr int MOST_ITEMS = 3000;
constexpr int MOST_KEY_BYTES = 30;

/* In blocks of the exact length, so that ASan sees any stray access. */
void
test_bytes_match_libc(uint64_t random)
{
	for (size_t length = 0; length <= 70; length++)
	{
		uint8_t *original = topk_host_allocate(length);
		uint8_t *copy = topk_host_allocate(length);
		topk_bytes a = {original, length};
		topk_bytes b = {copy, length};

		for (size_t i = 0; i < length; i++)
			original[i] = (uint8_t) random_next(&random);
		topk_bytes_copy(copy, a);
		REQUIRE(memcmp(original, copy, length) == 0 && topk_bytes_equal(a, b));

		uint8_t *padded = topk_host_allocate(length + TOPK_COPY_PADDING);

		topk_bytes_copy_padded(padded, a);
		REQUIRE(memcmp(original, padded, length) == 0);
		free(padded);
		for (size_t i = 0; i < length; i++)
		{
			const uint8_t *secret = topk_host_secret()->fast;

			copy[i] ^= 1;
			REQUIRE(!topk_bytes_equal(a, b));
			REQUIRE(topk_hash_key(secret, a) != topk_hash_key(secret, b));
			copy[i] ^= 1;
		}
		free(original);
		free(copy);
	}
}

static int
compare_entries(const void *a, const void *b)
{
	return topk_entry_precedes(b, a) - topk_entry_precedes(a, b);
}

/* Counts that tie a lot or hardly at all, at any magnitude. */
static uint64_t
draw_count(uint64_t *random, unsigned most_bits)
{
	return 1 +
		   (random_next(random) >> (63 - random_below(random, most_bits)) >> 1);
}

void
test_sort_matches_qsort(uint64_t random)
{
	static topk_entry entries[MOST_ITEMS], expected[MOST_ITEMS];
	static const uint8_t alphabet[] = {0, 0xff, 1, 'a', 0x80};
	size_t count =
		random_below(&random, MOST_ITEMS >> random_below(&random, 8));
	size_t wanted = random % 2 ? count : random_below(&random, count + 1);
	size_t letters = 1 + random_below(&random, sizeof(alphabet));
	size_t shared = random_below(&random, 20);
	unsigned most_bits =
		1 + random_below(&random, 1 + random_below(&random, 63));

	for (size_t i = 0; i < count; i++)
	{
		size_t length = random_below(&random, MOST_KEY_BYTES);
		uint8_t *key = topk_host_allocate(length);

		for (size_t at = 0; at < length; at++)
			key[at] =
				alphabet[at < shared ? 1 : random_below(&random, letters)];
		expected[i] = entries[i] =
			(topk_entry){{key, length}, draw_count(&random, most_bits), 0};
	}
	qsort(expected, count, sizeof(topk_entry), compare_entries);

	/* Sorted input, whole or with one entry astray, is the commonest kind. */
	if (random % 3 == 0 && count > 0)
	{
		memcpy(entries, expected, count * sizeof(topk_entry));
		entries[random_below(&random, count)].excess++;
		memcpy(expected, entries, count * sizeof(topk_entry));
		qsort(expected, count, sizeof(topk_entry), compare_entries);
	}
	topk_sort(entries, count, wanted);
	for (size_t i = 0; i < wanted; i++)
		REQUIRE(compare_entries(&entries[i], &expected[i]) == 0);
	for (size_t i = 0; i < count; i++)
		frame_free(expected[i].key);
}

void
test_select_matches_qsort(uint64_t random)
{
	static topk_counter counters[1 + MOST_ITEMS];
	static topk_entry descending[MOST_ITEMS];
	uint32_t count =
		1 + random_below(&random, MOST_ITEMS >> random_below(&random, 10));
	uint64_t floor = random_below(&random, 1000);
	unsigned most_bits = 1 + random_below(&random, 63);
	topk_numbers counts = {&counters[1].count, sizeof(*counters), count};

	for (uint32_t i = 0; i < count; i++)
	{
		counters[1 + i].count = floor + draw_count(&random, most_bits);
		descending[i] = (topk_entry){universe_key(0), counters[1 + i].count, 0};
	}
	qsort(descending, count, sizeof(topk_entry), compare_entries);
	for (uint32_t rank = 0; rank < count; rank += 1 + count / 20)
		REQUIRE(topk_select(counts, rank, floor + 1) ==
				descending[count - 1 - rank].excess);
}

static double
next_double(double number, int steps)
{
	int64_t bits;

	memcpy(&bits, &number, sizeof(bits));
	bits += steps;
	memcpy(&number, &bits, sizeof(bits));
	return number;
}

/* At the very edges, where rounding could tip it either way. */
void
test_sizing_is_the_least(uint64_t random)
{
	uint32_t power = TOPK_MIN_CAPACITY << random_below(&random, 23);
	topk_facts sizes[] = {
		{.algorithm = TOPK_FREQUENT_ITEMS, .capacity = power},
		{.algorithm = TOPK_SPACE_SAVING,
		 .capacity = power - random_below(&random, power / 2)},
	};

	for (topk_facts *facts = sizes; facts < sizes + 2; facts++)
	{
		double epsilon = topk_epsilon_of(facts);
		uint32_t next =
			facts->capacity + (facts == sizes ? facts->capacity : 1);

		REQUIRE(topk_capacity_for(facts->algorithm, epsilon) ==
				facts->capacity);
		REQUIRE(topk_capacity_for(facts->algorithm, next_double(epsilon, 1)) ==
				facts->capacity);
		REQUIRE(topk_capacity_for(facts->algorithm, next_double(epsilon, -1)) ==
				(next > TOPK_MAX_CAPACITY ? 0 : next));
	}
}
