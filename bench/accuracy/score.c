#include "score.h"

#include "sketch/ranking.h"

static topk_bytes
sketch_of_rows(const workload *stream, topk_rule rule, uint32_t capacity,
			   size_t from, size_t to)
{
	topk_builder builder;

	topk_builder_init(&builder, rule, capacity, 0);
	for (const workload_row *row = stream->rows + from; row < stream->rows + to;
		 row++)
		SUCCEEDS(topk_builder_add(
			&builder, topk_table_key(&stream->keys, row->key), row->weight));
	return frame_of_builder(&builder);
}

static topk_bytes
chain(const topk_bytes *parts, size_t count)
{
	topk_bytes whole;

	SUCCEEDS(frames_union(parts, 1, &whole));
	for (size_t i = 1; i < count; i++)
	{
		topk_bytes before = whole;

		SUCCEEDS(topk_sketch_union(VIEW_OF(before), VIEW_OF(parts[i]), &whole));
		frame_free(before);
	}
	return whole;
}

topk_bytes
sketch_of(const workload *stream, topk_rule rule, uint32_t capacity, rollup way,
		  bool *parts_were_exact)
{
	topk_bytes *parts = topk_host_allocate(way.parts * sizeof(*parts));
	topk_bytes whole;

	*parts_were_exact = true;
	for (size_t i = 0; i < way.parts; i++)
	{
		parts[i] = sketch_of_rows(stream, rule, capacity,
								  stream->length * i / way.parts,
								  stream->length * (i + 1) / way.parts);
		*parts_were_exact &= frame_view(parts[i]).header.facts.error == 0;
	}
	if (way.chained)
		whole = chain(parts, way.parts);
	else
		SUCCEEDS(frames_union(parts, way.parts, &whole));
	for (size_t i = 0; i < way.parts; i++)
		frame_free(parts[i]);
	free(parts);
	return whole;
}

score
score_sketch(const workload *stream, topk_rule rule, uint32_t capacity,
			 rollup way, uint32_t n)
{
	score result = {};
	topk_bytes frame =
		sketch_of(stream, rule, capacity, way, &result.parts_were_exact);
	uint64_t nth_count = workload_nth_count(stream, n);
	topk_draft draft;

	SUCCEEDS(topk_draft_from_view(&draft, frame_view(frame)));

	topk_ranking top = topk_rank(draft, n);

	result.bytes = frame_packed_bytes(frame);
	result.error = draft.facts.error;
	for (const topk_entry *entry = top.listed; entry < top.listed + top.size;
		 entry++)
	{
		topk_range range = topk_range_of(&draft.facts, entry);
		uint64_t exact = workload_count(stream, entry->key);
		bool proved = topk_is_certainly_in_top(&top, entry, n);

		REQUIRE(range.lower <= exact && exact <= range.upper);
		REQUIRE(!proved || exact >= nth_count);
		result.found += exact >= nth_count;
		result.proved += proved;
		result.lower_is_low_by +=
			(double) (exact - range.lower) / (double) exact / top.size;
		result.count_is_high_by +=
			(double) (range.upper - exact) / (double) exact / top.size;
	}
	topk_ranking_free(&top);
	frame_free(frame);
	return result;
}
