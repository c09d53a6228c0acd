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
		frame_reseal(bytes, length);
		exercise_frame(damaged);
		free(bytes);
	}
	frame_free(sound);
}
