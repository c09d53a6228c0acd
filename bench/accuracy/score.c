#include "score.h"

score
score_top(const workload *stream, topk_bytes value, uint32_t n)
{
	uint32_t keys = workload_keys(stream);
	double share_of_row = 100.0 / (keys < n ? keys : n);
	uint64_t nth_count = workload_nth_count(stream, n);
	score result = {0};
	topk_draft draft;

	REQUIRE(!topk_failed(topk_draft_from_view(&draft, frame_view(value))));

	uint64_t proof = topk_draft_upper_bound_after(&draft, n);

	for (uint32_t i = 0; i < n && i < draft.size; i++)
	{
		topk_entry entry = draft.entries[i];
		uint64_t count = topk_range_of(&draft.facts, &entry).upper;
		uint64_t exact = workload_count(stream, entry.key);

		REQUIRE(entry.lower <= exact && exact <= count);
		REQUIRE(entry.lower < proof || exact >= nth_count);
		result.recall += exact >= nth_count ? share_of_row : 0;
		result.guaranteed += entry.lower >= proof ? share_of_row : 0;
		result.widest_bracket =
			topk_max(result.widest_bracket, count - entry.lower);
		result.largest_overestimate =
			topk_max(result.largest_overestimate, count - exact);
		result.smallest_count = count;
	}
	topk_draft_free(&draft);
	return result;
}
