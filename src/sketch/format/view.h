/*
 * A view is a cursor over the entries of a frame. It copies nothing.
 *
 * A value from a table was validated on its way in, and we do not repeat all of
 * that on each read. But a disk can damage it, so the cursor checks what safety
 * rests on: that keys stay inside the frame, and that counts keep the
 * invariant, which means that no sum of them can overflow.
 */
#ifndef TOPK_VIEW_H
#define TOPK_VIEW_H

#include "sketch/format/frame.h"

typedef struct topk_view
{
	topk_header header;
	topk_bytes kind; /* empty after topk_view_open_first() */
	const uint8_t *counts;
	const uint8_t *lengths;
	topk_bytes keys;	/* those still to come */
	uint32_t remaining; /* entries */
	uint64_t allowance; /* the most that their excesses may sum to */
	topk_status status; /* check it when topk_view_next() returns false */
} topk_view;

/* Returns a piece of a frame. It must last as long as the view. */
typedef const uint8_t *(*topk_fetch)(void *source, size_t offset,
									 size_t length);

/* Opens a frame, sealed or not. */
extern topk_status topk_view_open(topk_view *view, topk_bytes frame);

/* The second half of that, for a view whose header is set. */
extern topk_status topk_view_start(topk_view *view, const uint8_t *frame);

/* The frame of a view on a whole one, before any entry has been read. */
static inline topk_bytes
topk_view_frame(const topk_view *view)
{
	return (topk_bytes) {view->counts - TOPK_HEADER_BYTES,
						 view->header.frame_bytes};
}

/*
 * These two also verify the checksum, of a frame that has been on a disk or a
 * network. Only a partial frame may have more entries than its key limit.
 */
extern topk_status topk_view_open_partial(topk_view *view, topk_bytes frame);
extern topk_status topk_view_open_checked(topk_view *view, topk_bytes frame);

/* Opens the first entries alone, in at most three fetches. */
extern topk_status topk_view_open_first(topk_view *view, uint32_t entries,
										size_t frame_bytes, topk_fetch fetch,
										void *source);

/* Scans for one key; a key that is not held gets (0, error). */
extern topk_status topk_view_bounds(topk_view view, topk_bytes key,
									topk_range *bounds);

TOPK_INLINE uint64_t
topk_view_next_count(topk_view *view)
{
	const uint8_t *at = view->counts;

	view->counts += view->header.count_bytes;
	return view->header.count_bytes == TOPK_NARROW_COUNT_BYTES
			   ? topk_load_32(at)
			   : topk_load_64(at);
}

TOPK_INLINE bool
topk_view_fail(topk_view *view, const char *rule)
{
	view->status = topk_malformed(rule);
	view->remaining = 0;
	return false;
}

TOPK_INLINE bool
topk_view_next(topk_view *view, topk_entry *entry)
{
	if (view->remaining == 0)
		return false;
	topk_pace(--view->remaining);

	entry->key = (topk_bytes) {view->keys.data, topk_load_32(view->lengths)};
	entry->lower = entry->excess = topk_view_next_count(view);
	if (view->header.facts.algorithm == TOPK_SPACE_SAVING)
	{
		entry->lower = topk_view_next_count(view);
		if (TOPK_UNLIKELY(entry->lower - entry->excess >
						  view->header.facts.error))
			return topk_view_fail(view, "a lower bound is outside its bracket");
	}
	if (TOPK_UNLIKELY(entry->lower == 0))
		return topk_view_fail(view, "a key has a count of zero");
	if (TOPK_UNLIKELY(entry->key.length > view->keys.length))
		return topk_view_fail(view, "keys run past the end");
	if (TOPK_UNLIKELY(entry->excess > view->allowance))
		return topk_view_fail(view, "counts and error exceed the total");

	view->lengths += TOPK_LENGTH_BYTES;
	view->keys.data += entry->key.length;
	view->keys.length -= entry->key.length;
	view->allowance -= entry->excess;
	return true;
}

#endif
