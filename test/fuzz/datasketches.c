/* libFuzzer target for the DataSketches reader. */
#include "core/exercise.h"

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t length)
{
	topk_bytes frame;
	topk_bytes image;
	topk_bytes again;

	if (topk_failed(topk_sketch_from_datasketches((topk_bytes){data, length},
												  nullptr, &frame)))
		return 0;
	SUCCEEDS(topk_validate(topk_frame_seal(frame)));
	SUCCEEDS(topk_sketch_to_datasketches(VIEW_OF(frame), nullptr, &image));
	SUCCEEDS(topk_sketch_from_datasketches(image, nullptr, &again));

	/* The smallest capacity goes out as the next one up. */
	REQUIRE(topk_bytes_equal(topk_frame_seal(again), frame) ||
			frame_view(frame).header.facts.capacity == TOPK_MIN_CAPACITY);
	exercise_frame(frame);
	frame_free(image);
	frame_free(again);
	frame_free(frame);
	return 0;
}
