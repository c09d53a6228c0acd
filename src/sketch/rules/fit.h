/*
 * The last cut, which fits a draft to its key limit.
 *
 * Frequent items is cut by the least amount that makes room. Space-Saving is
 * too, but it may keep any key at an excess of 0, and it uses that in two ways:
 *
 * - Lists rank by the lower bound. So it keeps the keys that have the best
 *   lower bounds, even if it has to cut a little more to make room for them.
 *   Otherwise a chain of unions would drop a steady key for a brief burst.
 *
 * - It fills its last places by the lower bound, and then by lot. If ties went
 *   by spelling, every part of a rollup would keep the same keys, and their
 *   lower bounds would outgrow those of heavier keys.
 */
#ifndef TOPK_FIT_H
#define TOPK_FIT_H

#include "sketch/format/draft.h"

/* The entries may be in any order, and keep it. */
extern void topk_fit_draft(topk_draft *draft);

#endif
