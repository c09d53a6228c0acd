/*
 * Unions. Frames are summed into a sketch straight from their bytes; settling
 * its draft then cuts it to the key limit. A sketch that has evicted a key
 * takes no more frames, and one over its key limit takes no rows.
 */
#ifndef TOPK_MERGE_H
#define TOPK_MERGE_H

#include "sketch.h"

/* Starts a sketch from a frame. Creates it even where it fails. */
extern topk_status topk_merge_first(topk_sketch *sketch, const topk_view *view);

/* The second of two frames. Frequent items purges, as distillate does. */
extern topk_status topk_merge_pair(topk_sketch *sketch, const topk_view *view);

/* One more of many frames, in memory that their number does not affect. */
extern topk_status topk_merge_many(topk_sketch *sketch, const topk_view *view);

#endif
