/* How much each key's count can have moved between two sketches. */
#ifndef TOPK_CHANGES_H
#define TOPK_CHANGES_H

#include "sketch/format/view.h"

typedef struct topk_change
{
	topk_bytes key; /* borrowed from one of the frames */
	int64_t min;
	int64_t max;
} topk_change;

/*
 * Fills in up to *count changes, those certain to have moved furthest first,
 * and sets *count to how many there were.
 */
extern topk_status topk_compare(topk_view before, topk_view after,
								topk_change *changes, size_t *count);

#endif
