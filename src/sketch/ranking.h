/*
 * The order of a list: by lower bound, then by upper bound, then by key.
 *
 * A frame runs by upper bound instead. But after many unions an upper bound is
 * largely error, while a lower bound is what was really seen of the key. Under
 * frequent items the two orders are the same.
 */
#ifndef TOPK_RANKING_H
#define TOPK_RANKING_H

#include "sketch/format/draft.h"

typedef struct topk_ranking
{
	topk_draft first; /* the first entries of a frame, in its order */
	topk_entry *listed;
	uint32_t size; /* of listed */
} topk_ranking;

/* Lists the best n of some first entries. It takes over the draft. */
extern topk_ranking topk_rank(topk_draft first, uint32_t n);
extern void topk_ranking_free(topk_ranking *ranking);

/*
 * Whether the entries after the first ones, if any, could not change the list.
 */
extern bool topk_ranking_is_settled(const topk_ranking *ranking);

/*
 * Whether fewer than n other keys can be heavier than a listed one. The ranking
 * must be of the whole frame, or of more than n entries.
 */
extern bool topk_is_certainly_in_top(const topk_ranking *ranking,
									 const topk_entry *entry, uint32_t n);

#endif
