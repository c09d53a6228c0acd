/* Frames with a byte changed or their end lost, as a disk might leave them. */
#include "core/exercise.h"
#include "core/tests.h"

void
test_damage_is_contained(uint64_t random)
{
	stream rows;

	stream_draw(&rows, &random);

	topk_bytes sound =
		stream_frame(&rows, draw_facts(random % 2, &random), THROUGH_ADD);

	/* Half of the frames get a kind, and so are of version 2. */
	if (random_below(&random, 2))
	{
		topk_bytes plain = sound;

		SUCCEEDS(topk_sketch_add(VIEW_OF(plain), universe_key(1),
								 TOPK_MIXED_KIND, 1, &sound));
		frame_free(plain);
	}
	topk_frame_seal(sound);
	for (int trial = 0; trial < 30; trial++)
	{
		size_t length =
			trial == 0 ? 1 + random_below(&random, sound.length) : sound.length;
		uint8_t *bytes = memcpy(topk_host_allocate(length), sound.data, length);
		topk_bytes damaged = {bytes, length};

		/* Mostly near the front, where the lengths and counts are. */
		bytes[random_below(&random, 1 + random_below(&random, length))] ^=
			1 << random_below(&random, 8);
		REQUIRE(topk_failed(topk_validate(damaged)));
		REQUIRE(topk_failed(topk_view_open_checked(&(topk_view){}, damaged)));
		frame_reseal(bytes, length);
		exercise_frame(damaged);
		free(bytes);
	}
	frame_free(sound);
}
