/* The filtered rule, on streams that are long enough to need its filter. */
#include "core/lists.h"
#include "core/tests.h"

constexpr int KEYS = 12000;
constexpr int ROWS = 40000;
constexpr int KEY_BYTES = 48;

typedef struct long_stream
{
	uint8_t keys[KEYS][KEY_BYTES]; /* each ends in its own number */
	uint64_t exact[KEYS];
	topk_row rows[ROWS];
} long_stream;

static long_stream made;

static void
draw_rows(uint32_t keys, uint64_t *random)
{
	unsigned weight_bits = (unsigned[]){0, 0, 12, 44}[random_below(random, 4)];
	unsigned skew = random_below(random, 2) ? 13 : 1;

	memset(made.exact, 0, sizeof(made.exact));
	for (topk_row *row = made.rows; row < made.rows + ROWS; row++)
	{
		uint32_t key = random_below(
			random, 1 + ((keys - 1) >> random_below(random, skew)));
		unsigned bits = random_below(random, weight_bits + 1);

		*row = (topk_row){made.keys[key], KEY_BYTES, 0,
						  1 + random_below(random, (uint64_t) 1 << bits)};
		made.exact[key] += row->weight;
	}
}

static void
number_keys(void)
{
	memset(made.keys, 0, sizeof(made.keys));
	for (uint32_t key = 0; key < KEYS; key++)
		topk_store_64(made.keys[key] + KEY_BYTES - 8, key);
}

static topk_bytes
build(uint32_t slots, feeding way)
{
	static topk_row rows[ROWS];
	topk_builder builder;

	memcpy(rows, made.rows, sizeof(rows));
	topk_builder_init(&builder, TOPK_RULE_FILTERED, slots, 0);
	if (way == THROUGH_ADD_MANY)
		SUCCEEDS(topk_builder_add_many(&builder, rows, ROWS, TOPK_NO_BYTES));
	for (topk_row *row = rows; way != THROUGH_ADD_MANY && row < rows + ROWS;
		 row++)
		SUCCEEDS(way == ONE_AT_A_TIME
					 ? topk_builder_add_many(&builder, row, 1, TOPK_NO_BYTES)
					 : topk_builder_add(&builder,
										(topk_bytes){row->key, KEY_BYTES},
										row->weight));
	return frame_of_builder(&builder);
}

static uint32_t
number_of(topk_bytes key)
{
	return topk_load_32(key.data + KEY_BYTES - 8);
}

/* The bytes depend neither on the batches nor on the host's secret. */
static void
check_every_feeding(uint64_t *random)
{
	uint32_t slots = (uint32_t[]){10, 100, 1000, 1100}[random_below(random, 4)];
	topk_bytes expected = build(slots, ONE_AT_A_TIME);

	check_promises(expected, (truth){made.exact, KEYS, number_of}, 0);
	REQUIRE(frame_view(expected).remaining == slots);
	for (feeding way = THROUGH_ADD; way < FEEDINGS; way++)
	{
		host_choose_secret(random_next(random));

		topk_bytes frame = build(slots, way);

		REQUIRE(topk_bytes_equal(frame, expected));
		frame_free(frame);
	}
	frame_free(expected);
}

void
test_filtered_keeps_the_promises(uint64_t random)
{
	number_keys();
	draw_rows(KEYS, &random);
	check_every_feeding(&random);
}

/*
 * XXH3 multiplies each pair of words after an xor with its secret. A first word
 * equal to the secret makes the product 0, whatever the second is. So all these
 * keys have one hash: they share a bucket, and they collide in the table.
 */
void
test_filtered_survives_crafted_keys(uint64_t random)
{
	const uint8_t *secret = topk_hash_secret(TOPK_HASH_FIXED);
	uint64_t collisions = host_collisions;

	number_keys();
	for (uint32_t key = 0; key < KEYS; key++)
		memcpy(made.keys[key] + KEY_BYTES - 16, secret + 16, 8);
	REQUIRE(topk_hash_key(secret, (topk_bytes){made.keys[1], KEY_BYTES}) ==
			topk_hash_key(secret, (topk_bytes){made.keys[2], KEY_BYTES}));
	draw_rows(KEYS, &random);
	check_every_feeding(&random);
	REQUIRE(host_collisions == collisions + FEEDINGS);
}

/* The working table would pass the limit of 1 MB, but ten slots do not. */
void
test_filtered_sheds_long_keys(uint64_t random)
{
	static uint8_t key[10000];
	topk_builder builder;

	topk_builder_init(&builder, TOPK_RULE_FILTERED, 10, 0);
	for (int row = 0; row < 1000; row++)
	{
		topk_store_64(key, row % 4 ? random_next(&random) : 0);
		SUCCEEDS(topk_builder_add(&builder, (topk_bytes){key, sizeof(key)}, 1));
	}

	topk_bytes frame = frame_of_builder(&builder);
	topk_range bounds;

	topk_store_64(key, 0);
	SUCCEEDS(topk_view_bounds(frame_view(frame), (topk_bytes){key, sizeof(key)},
							  &bounds));
	REQUIRE(bounds.lower == 250 && bounds.upper == 250);
	frame_free(frame);
}
