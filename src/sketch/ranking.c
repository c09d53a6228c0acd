/* From the order of a frame to that of a list. */
#include "sketch/ranking.h"

#include "sketch/format/sort.h"

topk_ranking
topk_rank(topk_draft first, uint32_t n)
{
	size_t bytes = first.size * sizeof(topk_entry);
	topk_ranking ranking = {first, topk_copy_block(first.entries, bytes, bytes),
							topk_min(n, first.size)};

	if (first.facts.algorithm == TOPK_SPACE_SAVING && first.facts.error > 0)
		topk_sort_by_lower(ranking.listed, first.size, n);
	return ranking;
}

void
topk_ranking_free(topk_ranking *ranking)
{
	topk_draft_free(&ranking->first);
	topk_host_free(ranking->listed);
}

/*
 * The upper bound at a place in the frame, from 0, or else of a key not held.
 */
static uint64_t
upper_bound_at(const topk_ranking *ranking, uint32_t place)
{
	const topk_draft *first = &ranking->first;

	return topk_range_of(&first->facts,
						 place < first->size ? &first->entries[place] : nullptr)
		.upper;
}

/* A later entry loses every tie, so it would need a higher lower bound. */
bool
topk_ranking_is_settled(const topk_ranking *ranking)
{
	const topk_draft *first = &ranking->first;

	return ranking->size == 0 ||
		   first->facts.algorithm == TOPK_FREQUENT_ITEMS ||
		   upper_bound_at(ranking, first->size - 1) <=
			   ranking->listed[ranking->size - 1].lower;
}

/*
 * If the key's upper bound is among the n largest, only the other n - 1 can be
 * above the next one. If it is not, n other keys may all be heavier.
 */
bool
topk_is_certainly_in_top(const topk_ranking *ranking, const topk_entry *entry,
						 uint32_t n)
{
	topk_range range = topk_range_of(&ranking->first.facts, entry);

	return range.upper >= upper_bound_at(ranking, n - 1) &&
		   range.lower >= upper_bound_at(ranking, n);
}
