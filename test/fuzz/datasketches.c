/* libFuzzer target for the DataSketches reader. */
#include "core/exercise.h"
#include "sketch/validate.h"

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t length)
{
	topk_bytes frame = value_from_datasketches((topk_bytes){data, length});

	if (frame.length > 0)
	{
		topk_bytes image = value_to_datasketches(frame);
		topk_bytes again = value_from_datasketches(image);

		REQUIRE(!topk_failed(topk_validate(frame)));

		/* The smallest capacity goes out as the next one up. */
		REQUIRE(topk_bytes_equal(again, frame) ||
				value_view(frame).header.facts.capacity == TOPK_MIN_CAPACITY);
		exercise_frame(frame);
		value_free(image);
		value_free(again);
	}
	value_free(frame);
	return 0;
}
