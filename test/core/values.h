/*
 * The core's steps put together as the SQL functions do, on frames in malloc'd
 * memory. A failure gives a frame of length 0.
 */
#ifndef TEST_VALUES_H
#define TEST_VALUES_H

#include "core/host.h"
#include "sketch/count.h"
#include "sketch/merge.h"

/* Each frees what it is given. */
extern topk_bytes value_of_draft(topk_draft *draft, topk_status status);
extern topk_bytes value_of_sketch(topk_sketch *sketch, topk_status status);

/* The value must open. */
extern topk_view value_view(topk_bytes value);

extern topk_bytes value_add(topk_bytes value, topk_bytes key, uint64_t weight);
extern topk_bytes value_union(topk_bytes a, topk_bytes b);
extern topk_bytes value_union_all(const topk_bytes *values, size_t count);
extern topk_bytes value_resize(topk_bytes value, uint32_t capacity);
extern topk_bytes value_forget(topk_bytes value, topk_bytes key);
extern topk_bytes value_to_datasketches(topk_bytes value);
extern topk_bytes value_from_datasketches(topk_bytes image);

/* Makes a frame's checksum right again. */
extern void value_reseal(uint8_t *frame, size_t length);

static inline void
value_free(topk_bytes value)
{
	free((void *) value.data);
}

#endif
