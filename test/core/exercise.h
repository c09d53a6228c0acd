#ifndef TEST_EXERCISE_H
#define TEST_EXERCISE_H

#include "core/frames.h"

/*
 * Puts any bytes through every operation, as if read from a table. If they are
 * a valid frame, it must encode to itself and every result must be valid too.
 */
extern void exercise_frame(topk_bytes frame);

/* After a failure there is no frame to free. */
extern topk_status unpack_all(topk_bytes packed, topk_bytes *frame);

#endif
