/* Keys made to collide, as by someone who has learned the fast secret. */
#include "core/tests.h"

#define KEYS 20000

/* The answers are OpenSSL's, for SipHash with 1 and 3 rounds. */
void
test_siphash_vectors(uint64_t random)
{
	const uint64_t secret[2] = {0x0706050403020100, 0x0f0e0d0c0b0a0908};
	uint8_t input[40];

	(void) random;
	memset(input, 'a', sizeof(input));
	REQUIRE(topk_siphash(secret, (topk_bytes){input, 0}) == 0xabac0158050fc4dc);
	REQUIRE(topk_siphash(secret, (topk_bytes){input, 15}) ==
			0x3d5487a8b55724e8);
	REQUIRE(topk_siphash(secret, (topk_bytes){input, 40}) ==
			0x027689adbaa46a7b);
}

/* XXH3 multiplies the words in pairs, and under a zero secret a zero wins. */
static topk_bytes
colliding_key(uint8_t bytes[64], size_t length, uint64_t number)
{
	memset(bytes, 0, length);
	topk_store_64(bytes + 8, number);
	return (topk_bytes){bytes, length};
}

static uint64_t
probes_to_fill(topk_table *table, size_t length)
{
	uint64_t probes = 0;
	uint8_t bytes[64];

	topk_table_init(table, false);
	for (uint64_t i = 0; i < KEYS; i++)
	{
		topk_bytes key = colliding_key(bytes, length, i);
		topk_probe probe;

		REQUIRE(!topk_table_find(table, key, &probe));
		probes += topk_probe_length(table, probe);
		topk_table_append(table, key, probe, 1);
	}
	return probes;
}

/* One length for each of the two ways in which XXH3 is called. */
void
test_colliding_keys_take_few_probes(uint64_t random)
{
	size_t length = random % 2 ? 48 : 64;
	uint8_t a[64], b[64];
	topk_table table;

	host_leak_fast_secret();
	REQUIRE(
		topk_hash(topk_host_secret()->fast, colliding_key(a, length, 1)) ==
		topk_hash(topk_host_secret()->fast, colliding_key(b, length, KEYS)));

	/* Left on the fast hash, it would take KEYS * KEYS / 2. */
	REQUIRE(probes_to_fill(&table, length) < (uint64_t) 2 * KEYS);
	REQUIRE(!table.fast_secret);
	topk_table_free(&table);
}

void
test_ordinary_keys_stay_on_the_fast_hash(uint64_t random)
{
	topk_table table;

	REQUIRE(probes_to_fill(&table, random % 2 ? 48 : 64) < (uint64_t) 2 * KEYS);
	REQUIRE(table.fast_secret);
	topk_table_free(&table);
}

static topk_bytes
count_colliding(topk_algorithm algorithm, uint64_t random, bool *hardened)
{
	topk_sketch sketch;
	topk_batch batch;
	uint8_t bytes[64];

	topk_sketch_init(&sketch, algorithm, 256);
	topk_batch_init(&batch);
	for (int i = 0; i < 3000; i++)
	{
		uint64_t number = random_below(&random, 1 + random_below(&random, 600));

		REQUIRE(!topk_failed(topk_batch_add(
			&batch, &sketch, colliding_key(bytes, 48, number), 1)));
	}
	*hardened = !sketch.table.fast_secret;
	return value_of_sketch(&sketch, topk_batch_flush(&batch, &sketch));
}

/* The change of hash comes in the middle of a batch, or of a merge. */
void
test_colliding_keys_count_right(uint64_t random)
{
	bool hardened;
	topk_bytes expected = count_colliding(random % 2, random, &hardened);
	topk_bytes doubled = value_union(expected, expected);

	REQUIRE(!hardened);
	host_leak_fast_secret();

	topk_bytes value = count_colliding(random % 2, random, &hardened);
	topk_bytes merged = value_union(expected, expected);

	REQUIRE(hardened && topk_bytes_equal(value, expected));
	REQUIRE(topk_bytes_equal(merged, doubled));
	value_free(value);
	value_free(merged);
	value_free(doubled);
	value_free(expected);
}
