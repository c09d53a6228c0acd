/*
 * Operations on whole sketches. Each takes views of frames known to be sound,
 * and writes a new frame, which it allocates with topk_host_allocate_result().
 * After a failure there is no result, and nothing to free.
 */
#ifndef TOPK_OPERATIONS_H
#define TOPK_OPERATIONS_H

#include "sketch/format/draft.h"
#include "sketch/format/validate.h"

extern topk_bytes topk_sketch_unused(topk_algorithm algorithm,
									 uint32_t capacity);

extern topk_status topk_sketch_add(const topk_view *view, topk_bytes key,
								   topk_bytes kind, uint64_t weight,
								   topk_bytes *result);

extern topk_status topk_sketch_union(const topk_view *first,
									 const topk_view *second,
									 topk_bytes *result);

/*
 * Gives a sketch another capacity, and perhaps another algorithm. Fails with
 * TOPK_TOO_FINE if its error is more than they allow.
 */
extern topk_status topk_sketch_resize(const topk_view *view,
									  topk_algorithm algorithm,
									  uint32_t capacity, topk_bytes *result);

extern topk_status topk_sketch_forget(const topk_view *view,
									  const topk_bytes *keys, size_t count,
									  topk_bytes *result);

/* The sketch of the same rows, with each weight multiplied. */
extern topk_status topk_sketch_scale(const topk_view *view, uint64_t factor,
									 topk_bytes *result);

/*
 * The exports hold frequent items, and no kind. A Space-Saving sketch loses its
 * own lower bounds in them, which leaves bounds that are wider and still true.
 */
extern topk_status topk_sketch_to_portable(const topk_view *view,
										   topk_bytes *result);

/* These two pass each key through a map, which may be nullptr. */
extern topk_status topk_sketch_to_datasketches(const topk_view *view,
											   const topk_key_map *map,
											   topk_bytes *image);
extern topk_status topk_sketch_from_datasketches(topk_bytes image,
												 const topk_key_map *map,
												 topk_bytes *result);

#endif
