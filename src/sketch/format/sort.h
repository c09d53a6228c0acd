/* The canonical order of entries, without a comparison for each pair. */
#ifndef TOPK_SORT_H
#define TOPK_SORT_H

#include "sketch/model.h"

/*
 * Puts the first `wanted` entries of topk_entry_precedes() order at the front
 * of the array. What follows them is unspecified.
 */
extern void topk_sort(topk_entry *entries, size_t count, size_t wanted);

/* The same by the lower bound alone. Entries that tie keep their order. */
extern void topk_sort_by_lower(topk_entry *entries, size_t count,
							   size_t wanted);

#endif
