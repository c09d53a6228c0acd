/* Keys made to collide, as by someone who has learned the fast secret. */
#include "core/tests.h"

constexpr int KEYS = 20000;

/* The answers are OpenSSL's, for SipHash with 1 and 3 rounds. */
void
test_siphash_vectors(uint64_t)
{
	const uint64_t secret[2] = {0x0706050403020100, 0x0f0e0d0c0b0a0908};
	uint8_t input[40];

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

	topk_table_init(table, TOPK_HASH_FAST);
	for (uint64_t i = 0; i < KEYS; i++)
	{
		topk_bytes key = colliding_key(bytes, length, i);
		topk_probe probe;

		REQUIRE(
			!topk_table_find(table, key, topk_table_hash(table, key), &probe));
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
		topk_hash_key(topk_host_secret()->fast, colliding_key(a, length, 1)) ==
		topk_hash_key(topk_host_secret()->fast,
					  colliding_key(b, length, KEYS)));

	/* Left on the fast hash, it would take KEYS * KEYS / 2. */
	REQUIRE(probes_to_fill(&table, length) < (uint64_t) 2 * KEYS);
	REQUIRE(table.hashing == TOPK_HASH_STRONG);
	topk_table_free(&table);
}

void
test_ordinary_keys_stay_on_the_fast_hash(uint64_t random)
{
	topk_table table;

	REQUIRE(probes_to_fill(&table, random % 2 ? 48 : 64) < (uint64_t) 2 * KEYS);
	REQUIRE(table.hashing == TOPK_HASH_FAST);
	topk_table_free(&table);
}

static topk_bytes
count_colliding(topk_algorithm algorithm, uint64_t random, bool *hardened)
{
	topk_facts facts = {.algorithm = algorithm, .capacity = 256};
	uint64_t collisions = host_collisions;
	topk_builder builder;
	uint8_t bytes[64];

	/* Rows that do not collide come first, so that batching has begun. */
	builder_init_like(&builder, &facts);
	for (int i = 0; i < 300; i++)
		SUCCEEDS(topk_builder_add(&builder, universe_key(1), 1));
	for (int i = 0; i < 3000; i++)
	{
		uint64_t number = random_below(&random, 1 + random_below(&random, 600));

		SUCCEEDS(
			topk_builder_add(&builder, colliding_key(bytes, 48, number), 1));
	}

	topk_bytes frame = frame_of_builder(&builder);

	*hardened = host_collisions > collisions;
	return frame;
}

/* The change of hash comes in the middle of a batch, or of a merge. */
void
test_colliding_keys_count_right(uint64_t random)
{
	bool hardened;
	topk_bytes expected = count_colliding(random % 2, random, &hardened);
	topk_bytes doubled;
	topk_bytes merged;

	SUCCEEDS(topk_sketch_union(VIEW_OF(expected), VIEW_OF(expected), &doubled));
	REQUIRE(!hardened);
	host_leak_fast_secret();

	topk_bytes value = count_colliding(random % 2, random, &hardened);

	SUCCEEDS(topk_sketch_union(VIEW_OF(expected), VIEW_OF(expected), &merged));
	REQUIRE(hardened && topk_bytes_equal(value, expected));
	REQUIRE(topk_bytes_equal(merged, doubled));
	frame_free(value);
	frame_free(merged);
	frame_free(doubled);
	frame_free(expected);
}
