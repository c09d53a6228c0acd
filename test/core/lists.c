#include "core/lists.h"

#include "sketch/ranking.h"

void
check_promises(topk_bytes frame, truth exact, uint64_t anonymous)
{
	topk_view view = frame_view(frame);
	topk_facts facts = view.header.facts;
	bool *held = calloc(exact.keys, sizeof(bool));
	uint64_t total = anonymous;
	topk_entry entry;

	SUCCEEDS(frame_validate(frame));
	while (topk_view_next(&view, &entry))
	{
		uint32_t key = exact.number_of(entry.key);
		topk_range range = topk_range_of(&facts, &entry);

		held[key] = true;
		REQUIRE(range.lower <= exact.counts[key] &&
				exact.counts[key] <= range.upper);
		REQUIRE(range.upper - range.lower <= facts.error);
	}
	for (uint32_t key = 0; key < exact.keys; key++)
	{
		total += exact.counts[key];
		REQUIRE(held[key] || exact.counts[key] <= facts.error);
	}
	REQUIRE(total == facts.total);
	REQUIRE(facts.error <= total / topk_divisor(&facts));
	free(held);
}

static topk_ranking
rank_first(topk_bytes frame, uint32_t entries, uint32_t n)
{
	topk_view view = frame_view(frame);
	topk_draft draft;

	view.remaining = topk_min(view.remaining, entries);
	SUCCEEDS(topk_draft_from_view(&draft, view));
	return topk_rank(draft, n);
}

static bool
is_listed_before(const topk_entry *a, const topk_entry *b)
{
	return a->lower != b->lower ? a->lower > b->lower
								: topk_entry_precedes(a, b);
}

/*
 * The worst case: every other key at its upper bound, and this one at its
 * lower.
 */
static bool
cannot_be_pushed_out(const topk_draft *all, const topk_entry *entry, uint32_t n)
{
	uint32_t may_be_heavier = 0;

	for (const topk_entry *other = all->entries;
		 other < all->entries + all->size; other++)
		may_be_heavier +=
			other->key.data != entry->key.data ||
					other->key.length != entry->key.length
				? topk_range_of(&all->facts, other).upper > entry->lower
				: 0;
	return may_be_heavier < n && entry->lower >= all->facts.error;
}

static void
check_guarantee(const topk_ranking *top, const topk_entry *entry, truth exact,
				uint32_t n)
{
	bool guaranteed = topk_is_certainly_in_top(top, entry, n);
	uint64_t own_count = exact.counts[exact.number_of(entry->key)];
	uint32_t heavier = 0;

	for (uint32_t key = 0; key < exact.keys; key++)
		heavier += exact.counts[key] > own_count;
	REQUIRE(guaranteed == cannot_be_pushed_out(&top->first, entry, n));
	REQUIRE(!guaranteed || heavier < n);
}

void
check_list(topk_bytes frame, truth exact, uint32_t n)
{
	topk_ranking top = rank_first(frame, UINT32_MAX, n);
	topk_ranking start = rank_first(frame, n + 1, n);

	for (uint32_t i = 0; i < top.size; i++)
	{
		const topk_entry *entry = &top.listed[i];
		uint32_t ahead = 0;

		for (uint32_t other = 0; other < top.first.size; other++)
			ahead += is_listed_before(&top.first.entries[other], entry);
		REQUIRE(ahead == i);
		REQUIRE(!topk_ranking_is_settled(&start) ||
				topk_bytes_equal(start.listed[i].key, entry->key));
		check_guarantee(&top, entry, exact, n);
	}
	topk_ranking_free(&start);
	topk_ranking_free(&top);
}
