#include "score.h"

score
score_sketch(const workload *stream, topk_rule rule, uint32_t capacity,
			 size_t parts, uint32_t n)
{
	topk_bytes frame = workload_sketch(stream, rule, capacity, parts);
	uint64_t nth_count = workload_nth_count(stream, n);
	score result = {.bytes = frame.length};
	topk_draft draft;

	SUCCEEDS(topk_draft_from_view(&draft, frame_view(frame)));

	uint64_t proof = topk_draft_upper_bound_after(&draft, n);

	for (uint32_t i = 0; i < n && i < draft.size; i++)
	{
		topk_range range = topk_range_of(&draft.facts, &draft.entries[i]);
		uint64_t exact = workload_count(stream, draft.entries[i].key);

		REQUIRE(range.lower <= exact && exact <= range.upper);
		REQUIRE(range.lower < proof || exact >= nth_count);
		result.found += exact >= nth_count;
		result.proved += range.lower >= proof;
		result.largest_overestimate =
			topk_max(result.largest_overestimate, range.upper - exact);
		result.smallest_count = range.upper;
	}
	topk_draft_free(&draft);
	frame_free(frame);
	return result;
}
