/* libFuzzer target for the frame reader. */
#include "core/exercise.h"

constexpr int BODY_BYTES_AT = 8;
constexpr int OUTSIDE_BODY_BYTES = 20;

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t length)
{
	uint8_t *frame = memcpy(topk_host_allocate(length), data, length);

	/* As it came, and with the length and checksum that few mutations keep. */
	exercise_frame((topk_bytes){frame, length});
	if (length >= OUTSIDE_BODY_BYTES)
		topk_store_32(frame + BODY_BYTES_AT, length - OUTSIDE_BODY_BYTES);
	frame_reseal(frame, length);
	exercise_frame((topk_bytes){frame, length});
	free(frame);
	return 0;
}
