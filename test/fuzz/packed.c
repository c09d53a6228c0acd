/* libFuzzer target for the unpacker, in a build that takes any checksum. */
#include "core/exercise.h"

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t length)
{
	topk_bytes frame;

	if (topk_failed(unpack_all((topk_bytes){data, length}, &frame)))
		return 0;
	exercise_frame(topk_frame_seal(frame));
	frame_free(frame);
	return 0;
}
