/* The phases of a builder, and the way from its tally to a frame. */
#include "sketch/builder.h"

#include "sketch/format/sort.h"
#include "sketch/rules/fit.h"
#include "sketch/rules/merge.h"

/* A smaller group would not repay the memory of a batch. */
constexpr int ROWS_BEFORE_BATCHING = 200;

/* A batch of so few long keys would not repay the copying. */
constexpr int LONGEST_BATCHED_KEY = TOPK_BATCH_KEY_BYTES / 8;

void
topk_builder_init(topk_builder *builder, topk_rule rule, uint32_t capacity,
				  uint8_t key_growth)
{
	TOPK_ASSERT(topk_capacity_valid(topk_rule_algorithm(rule), capacity));
	topk_tally_init(&builder->tally, rule, capacity, key_growth);
	builder->batch = nullptr;
}

void
topk_builder_init_union(topk_builder *builder, const topk_facts *facts)
{
	topk_builder_init(builder,
					  facts->algorithm == TOPK_SPACE_SAVING
						  ? TOPK_RULE_FILTERED
						  : TOPK_RULE_FREQUENT_ITEMS,
					  facts->capacity, 0);
}

static void
free_batch(topk_builder *builder)
{
	if (builder->batch)
		topk_host_free(builder->batch);
	builder->batch = nullptr;
}

void
topk_builder_free(topk_builder *builder)
{
	topk_tally_free(&builder->tally);
	free_batch(builder);
}

static bool
is_counting(const topk_builder *builder)
{
	return topk_tally_rows(&builder->tally) > 0;
}

/* The rules take for granted that a tally starts within its key limit. */
static bool
can_count(const topk_builder *builder)
{
	return is_counting(builder) ||
		   topk_builder_keys(builder) <= topk_tally_key_limit(&builder->tally);
}

static topk_status
flush(topk_builder *builder)
{
	return builder->batch ? topk_batch_flush(builder->batch, &builder->tally)
						  : topk_ok();
}

topk_status
topk_builder_pause(topk_builder *builder)
{
	topk_status status = flush(builder);

	free_batch(builder);
	return status;
}

void
topk_builder_hand_back(topk_builder *builder, topk_row_taker take,
					   void *context)
{
	if (builder->batch)
		topk_batch_for_each(builder->batch, take, context);
	free_batch(builder);
}

void
topk_builder_copy(topk_builder *to, const topk_builder *from)
{
	TOPK_ASSERT(!from->batch);
	topk_tally_copy(&to->tally, &from->tally);
	to->batch = nullptr;
}

size_t
topk_builder_save(const topk_builder *builder, uint8_t *image)
{
	TOPK_ASSERT(!builder->batch);
	return topk_tally_save(&builder->tally, image);
}

void
topk_builder_restore(topk_builder *builder, const uint8_t *image)
{
	topk_tally_restore(&builder->tally, image);
	builder->batch = nullptr;
}

size_t
topk_builder_bytes(const topk_builder *builder)
{
	return topk_tally_bytes(&builder->tally) +
		   (builder->batch ? sizeof(topk_batch) : 0);
}

[[gnu::noinline]] static topk_status
add_through_batch(topk_builder *builder, topk_bytes key, uint64_t weight)
{
	if (topk_builder_try_add(builder, key, weight))
		return topk_ok();

	topk_status status = flush(builder);

	if (topk_failed(status))
		return status;
	if (key.length > LONGEST_BATCHED_KEY)
		return topk_tally_add(&builder->tally, key, weight);
	if (!builder->batch)
		builder->batch = topk_batch_create(&builder->tally);
	topk_batch_push(builder->batch, key, weight);
	return status;
}

topk_status
topk_builder_add(topk_builder *builder, topk_bytes key, uint64_t weight)
{
	TOPK_ASSERT(can_count(builder));
	if (topk_tally_rows(&builder->tally) < ROWS_BEFORE_BATCHING)
		return topk_tally_add(&builder->tally, key, weight);
	return add_through_batch(builder, key, weight);
}

topk_status
topk_builder_add_many(topk_builder *builder, topk_row *rows, size_t count,
					  topk_bytes ahead)
{
	TOPK_ASSERT(can_count(builder));

	topk_status status = flush(builder);

	return topk_failed(status)
			   ? status
			   : topk_tally_add_many(&builder->tally, rows, count, ahead);
}

topk_status
topk_builder_merge(topk_builder *builder, const topk_view *view)
{
	TOPK_ASSERT(!is_counting(builder));
	return topk_merge_next(&builder->tally, view);
}

topk_status
topk_builder_merge_second(topk_builder *builder, const topk_view *view)
{
	TOPK_ASSERT(!is_counting(builder));
	return topk_merge_second(&builder->tally, view);
}

static topk_status
write_frame(topk_builder *builder, const topk_key_map *printer, topk_bytes kind,
			bool partial, topk_bytes prefix, topk_bytes *result)
{
	topk_status status = flush(builder);

	if (topk_failed(status))
		return status;

	topk_draft draft = topk_tally_draft(&builder->tally);

	draft.kind = kind;
	if (!partial)
		topk_fit_draft(&draft);
	status = topk_draft_map_keys(&draft, printer);
	if (!partial)
		topk_sort(draft.entries, draft.size, draft.size);

	/* A partial frame that is too large may still fit once it is cut. */
	else if (topk_draft_header(&draft).frame_bytes > TOPK_MAX_FRAME_BYTES)
		topk_fit_draft(&draft);
	if (!topk_failed(status))
		status = topk_draft_write(&draft, prefix, result);
	topk_draft_free(&draft);
	return status;
}

topk_status
topk_builder_finish(topk_builder *builder, const topk_key_map *printer,
					topk_bytes kind, topk_bytes *frame)
{
	return write_frame(builder, printer, kind, false, TOPK_NO_BYTES, frame);
}

topk_status
topk_builder_finish_partial(topk_builder *builder, const topk_key_map *printer,
							topk_bytes kind, topk_bytes prefix,
							topk_bytes *partial)
{
	topk_status status =
		write_frame(builder, printer, kind, true, prefix, partial);

	if (!topk_failed(status))
		topk_frame_seal((topk_bytes){partial->data + prefix.length,
									 partial->length - prefix.length});
	return status;
}
