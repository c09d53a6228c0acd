/*
 * Unions. A frame is summed into a tally straight from its bytes: the totals
 * add up, and so do the errors and each key's excess and lower bound. The tally
 * can then hold more keys than its limit, until its draft is cut.
 *
 * A union of many Space-Saving frames runs under the filtered rule, so that it
 * remembers the keys that it cuts. Each entry is then a row whose weight is its
 * excess. The frames' own errors bound what the excesses leave out, so the
 * filter only has to cover the error of the union's own cuts.
 */
#ifndef TOPK_MERGE_H
#define TOPK_MERGE_H

#include "sketch/rules/tally.h"

/* Merges one more of many frames. Their number does not affect the memory. */
extern topk_status topk_merge_next(topk_tally *tally, const topk_view *view);

/* Merges the second of two. Frequent items then purges, as distillate does. */
extern topk_status topk_merge_second(topk_tally *tally, const topk_view *view);

#endif
