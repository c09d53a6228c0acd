/*
 * The packed form gives back its frame, whole or in part, or says it is
 * damaged.
 */
#include "core/exercise.h"
#include "core/tests.h"

/* Such keys share prefixes of every length up to 100 bytes. */
static topk_bytes
draw_similar_key(uint64_t *random)
{
	static uint8_t key[100];

	for (size_t i = 0; i < sizeof(key); i++)
		key[i] = i + 1;
	key[random_below(random, sizeof(key))] = random_next(random);
	return (topk_bytes){key, random_below(random, sizeof(key) + 1)};
}

/*
 * From no key to thousands. Some are long, and some have nothing to compress.
 */
static topk_bytes
draw_frame(uint64_t *random)
{
	size_t rows = random_below(random, (size_t) 2 << random_below(random, 13));
	uint64_t heaviest = random_below(random, 4) ? 9 : (uint64_t) 1 << 40;
	topk_bytes kind = random_below(random, 2) ? TOPK_MIXED_KIND : TOPK_NO_BYTES;
	topk_builder builder;
	topk_bytes frame;

	topk_builder_init(&builder, random_below(random, 3),
					  4 << random_below(random, 11), 0);
	for (size_t i = 0; i < rows; i++)
	{
		uint64_t noise[256] = {random_below(random, 50), random_next(random),
							   random_next(random)};
		topk_bytes key = {(uint8_t *) noise,
						  random_below(random, random_below(random, 40)
												   ? 25
												   : sizeof(noise))};

		if (i % 3 == 1)
			key = universe_key(random_below(random, UNIVERSE));
		if (i % 3 == 2)
			key = draw_similar_key(random);
		SUCCEEDS(topk_builder_add(&builder, key,
								  1 + random_below(random, heaviest)));
	}
	SUCCEEDS(topk_builder_finish(&builder, nullptr, kind, &frame));
	topk_builder_free(&builder);
	return topk_frame_seal(frame);
}

static void
require_first_entries(topk_bytes frame, topk_bytes packed, uint32_t wanted)
{
	topk_view whole = frame_view(frame);
	topk_packed opened;
	topk_view first;
	topk_entry a;
	topk_entry b;

	SUCCEEDS(topk_packed_open(&opened, packed.length, fetch_from, &packed));
	SUCCEEDS(topk_unpack(&opened, wanted, &first));

	topk_bytes start = topk_view_frame(&first);

	REQUIRE(opened.header.size == whole.remaining &&
			first.remaining >= topk_min(wanted, whole.remaining));
	REQUIRE(first.remaining <= 32 * (wanted + 1));
	while (topk_view_next(&first, &a))
		REQUIRE(topk_view_next(&whole, &b) && topk_bytes_equal(a.key, b.key) &&
				a.excess == b.excess && a.lower == b.lower);
	SUCCEEDS(first.status);
	frame_free(start);
}

void
test_packing_loses_nothing(uint64_t random)
{
	topk_bytes frame = draw_frame(&random);
	topk_bytes packed = topk_pack(frame);

	exercise_frame(frame);
	require_first_entries(frame, packed, 1 + random_below(&random, 60));
	REQUIRE(packed.length < frame.length);
	frame_free(packed);
	frame_free(frame);
}

void
test_packed_damage_is_caught(uint64_t random)
{
	topk_bytes frame = draw_frame(&random);
	topk_bytes sound = topk_pack(frame);

	for (int trial = 0; trial < 30; trial++)
	{
		size_t length = trial == 0 ? 1 + random_below(&random, sound.length - 1)
								   : sound.length;
		uint8_t *bytes = topk_copy_block(sound.data, length, length);
		size_t reach = trial % 2 ? length : topk_min(length, 24);

		if (trial > 0)
			bytes[random_below(&random, reach)] ^= 1
												   << random_below(&random, 8);
		REQUIRE(topk_failed(
			unpack_all((topk_bytes){bytes, length}, &(topk_bytes){})));
		free(bytes);
	}
	frame_free(sound);
	frame_free(frame);
}
