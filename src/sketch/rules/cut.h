/*
 * The cut of Agarwal et al. (2012), which is how every rule and every union
 * sheds many keys at once. model.h says what a cut is.
 *
 * A cut can leave keys with an excess of exactly 0. Frequent items drops them,
 * since their lower bound is 0 too. Space-Saving still knows their lower
 * bounds, and keeps as many of them as it has places for.
 */
#ifndef TOPK_CUT_H
#define TOPK_CUT_H

#include "sketch/rules/tally.h"

/* The excess that would stand at a rank, from 0, in ascending order. */
extern uint64_t topk_excess_at_rank(const topk_tally *tally, uint32_t rank);

/* Cuts by an amount. Of the keys left at 0, the oldest fill the places. */
extern void topk_cut_tally_by(topk_tally *tally, uint64_t amount,
							  uint32_t places);

#endif
