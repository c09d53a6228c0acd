#include "core/streams.h"

constexpr int LONGEST_KEY = 500;

topk_bytes
universe_key(uint32_t key)
{
	static uint8_t keys[UNIVERSE][LONGEST_KEY];
	size_t length = key == 0		? 0
					: key % 97 == 0 ? LONGEST_KEY
									: 2 + key * 7 % 60;

	/* Only the last two bytes tell keys of one length apart. */
	if (length > 0)
	{
		memset(keys[key], key % 2 ? 0 : 0xf0, length);
		keys[key][length - 2] = (uint8_t) (key >> 8);
		keys[key][length - 1] = (uint8_t) key;
	}
	return (topk_bytes){keys[key], length};
}

uint32_t
universe_index(topk_bytes key)
{
	uint32_t index = key.length < 2 ? 0
									: key.data[key.length - 2] << 8 |
										  key.data[key.length - 1];

	REQUIRE(index < UNIVERSE && universe_key(index).length == key.length);
	REQUIRE(memcmp(universe_key(index).data, key.data, key.length) == 0);
	return index;
}

void
stream_draw(stream *rows, uint64_t *random)
{
	static const uint64_t heaviest[] = {1, 1, 3, 1000, (uint64_t) 1 << 40};
	uint64_t most_weight = heaviest[random_below(random, 5)];
	uint64_t keys = 1 + random_below(random, UNIVERSE);
	uint64_t offset = random_below(random, UNIVERSE);
	bool skewed = random_below(random, 3) > 0;
	size_t most_rows = sizeof(rows->rows) / sizeof(stream_row);

	rows->length =
		random_below(random, random_below(random, 4) ? most_rows : 20);

	/* Weights can set in late, while the list of victims is in use. */
	size_t unit_rows = random_below(random, 2) * rows->length / 2;

	for (size_t i = 0; i < rows->length; i++)
	{
		uint64_t bound = skewed ? 1 + (keys >> random_below(random, 8)) : keys;

		rows->rows[i].key = (offset + random_below(random, bound)) % UNIVERSE;
		rows->rows[i].weight =
			i < unit_rows ? 1 : 1 + random_below(random, most_weight);
	}
}

topk_facts
draw_facts(topk_algorithm algorithm, uint64_t *random)
{
	uint32_t power = TOPK_MIN_CAPACITY << random_below(random, 7);

	return (topk_facts){.algorithm = algorithm,
						.capacity = algorithm == TOPK_SPACE_SAVING
										? 1 + random_below(random, power)
										: power};
}

void
stream_feed(const stream *rows, topk_builder *builder, feeding way)
{
	static topk_row many[sizeof(rows->rows) / sizeof(stream_row)];

	for (size_t i = 0; i < rows->length; i++)
	{
		topk_bytes key = universe_key(rows->rows[i].key);

		many[i] = (topk_row){key.data, key.length, 0, rows->rows[i].weight};
		if (way == THROUGH_ADD)
			SUCCEEDS(topk_builder_add(builder, key, many[i].weight));
		if (way == ONE_AT_A_TIME)
			SUCCEEDS(
				topk_builder_add_many(builder, &many[i], 1, TOPK_NO_BYTES));
	}
	if (way == THROUGH_ADD_MANY)
		SUCCEEDS(
			topk_builder_add_many(builder, many, rows->length, TOPK_NO_BYTES));
}

topk_bytes
stream_frame(const stream *rows, topk_facts facts, feeding way)
{
	topk_builder builder;

	builder_init_like(&builder, &facts);
	stream_feed(rows, &builder, way);
	return frame_of_builder(&builder);
}
