/* Adds and unions go through a builder. The rest only edit a sorted draft. */
#include "sketch/operations.h"

#include "sketch/builder.h"
#include "sketch/format/datasketches.h"
#include "sketch/format/sort.h"
#include "sketch/rules/fit.h"

/* The caller must call close_builder() afterwards, even if this fails. */
static topk_status
open_builder(topk_builder *builder, const topk_view *view)
{
	const topk_facts *facts = &view->header.facts;

	topk_builder_init(builder, topk_algorithm_rule(facts->algorithm),
					  facts->capacity, 0);
	return topk_builder_merge(builder, view);
}

static topk_status
close_builder(topk_builder *builder, topk_bytes kind, topk_status status,
			  topk_bytes *result)
{
	if (!topk_failed(status))
		status = topk_builder_finish(builder, nullptr, kind, result);
	topk_builder_free(builder);
	return status;
}

/* If this succeeds, the caller must close or free the draft. */
static topk_status
open_draft(topk_draft *draft, const topk_view *view)
{
	topk_status status = topk_draft_from_view(draft, *view);

	if (topk_failed(status))
		topk_draft_free(draft);
	return status;
}

static topk_status
close_draft(topk_draft *draft, topk_status status, topk_bytes *result)
{
	if (!topk_failed(status))
		status = topk_draft_write(draft, TOPK_NO_BYTES, result);
	topk_draft_free(draft);
	return status;
}

topk_bytes
topk_sketch_unused(topk_algorithm algorithm, uint32_t capacity)
{
	topk_draft draft = {.facts = {.algorithm = algorithm, .capacity = capacity},
						.kind = TOPK_NO_BYTES};
	topk_bytes frame;
	topk_status status = topk_draft_write(&draft, TOPK_NO_BYTES, &frame);

	TOPK_ASSERT(!topk_failed(status));
	return frame;
}

topk_status
topk_sketch_add(const topk_view *view, topk_bytes key, topk_bytes kind,
				uint64_t weight, topk_bytes *result)
{
	topk_builder builder;
	topk_status status = open_builder(&builder, view);

	if (!topk_failed(status))
		status = topk_builder_add(&builder, key, weight);
	return close_builder(&builder, topk_kind_union(view->kind, kind), status,
						 result);
}

topk_status
topk_sketch_union(const topk_view *first, const topk_view *second,
				  topk_bytes *result)
{
	topk_builder builder;
	topk_status status = open_builder(&builder, first);

	if (!topk_failed(status))
		status = topk_builder_merge_second(&builder, second);
	return close_builder(&builder, topk_kind_union(first->kind, second->kind),
						 status, result);
}

/* Cuts a draft to a capacity, sorts it, and checks that the invariant holds. */
static topk_status
fit(topk_draft *draft, uint32_t capacity)
{
	uint64_t excess = 0;
	uint64_t allowance;

	draft->facts.capacity = capacity;
	topk_fit_draft(draft);
	topk_sort(draft->entries, draft->size, draft->size);
	for (uint32_t i = 0; i < draft->size; i++)
		excess += draft->entries[i].excess;
	if (!topk_excess_allowance(&draft->facts, &allowance) || excess > allowance)
		return topk_status_of(TOPK_TOO_FINE);
	return topk_ok();
}

/*
 * Frequent items has no lower bound but the excess, so it cannot hold a key
 * that has no excess. In the other direction nothing is lost.
 */
static void
convert(topk_draft *draft, topk_algorithm algorithm)
{
	draft->facts.algorithm = algorithm;
	if (algorithm == TOPK_SPACE_SAVING)
		return;

	uint32_t kept = 0;

	for (; kept < draft->size && draft->entries[kept].excess > 0; kept++)
		draft->entries[kept].lower = draft->entries[kept].excess;
	draft->size = kept;
}

topk_status
topk_sketch_resize(const topk_view *view, topk_algorithm algorithm,
				   uint32_t capacity, topk_bytes *result)
{
	topk_draft draft;
	topk_status status = open_draft(&draft, view);

	if (topk_failed(status))
		return status;
	convert(&draft, algorithm);
	return close_draft(&draft, fit(&draft, capacity), result);
}

topk_status
topk_sketch_forget(const topk_view *view, const topk_bytes *keys, size_t count,
				   topk_bytes *result)
{
	topk_draft draft;
	topk_status status = open_draft(&draft, view);
	topk_table doomed;
	topk_probe probe;
	uint32_t kept = 0;
	bool added;

	if (topk_failed(status))
		return status;
	topk_table_init(&doomed, TOPK_HASH_FAST);
	for (size_t i = 0; i < count; i++)
		topk_table_enter(&doomed, keys[i], topk_table_hash(&doomed, keys[i]), 1,
						 &added);
	for (uint32_t i = 0; i < draft.size; i++)
	{
		topk_bytes key = draft.entries[i].key;

		if (!topk_table_find(&doomed, key, topk_table_hash(&doomed, key),
							 &probe))
			draft.entries[kept++] = draft.entries[i];
		topk_pace(i);
	}
	topk_table_free(&doomed);
	draft.size = kept;
	return close_draft(&draft, status, result);
}

/* No count is above the total, so only that can overflow. */
topk_status
topk_sketch_scale(const topk_view *view, uint64_t factor, topk_bytes *result)
{
	topk_draft draft;
	topk_status status = open_draft(&draft, view);

	if (topk_failed(status))
		return status;
	if (factor == 0)
	{
		draft.size = 0;
		draft.kind = TOPK_NO_BYTES;
	}
	else if (draft.facts.total > TOPK_MAX_TOTAL / factor)
		status = topk_status_of(TOPK_TOTAL_OVERFLOW);
	draft.facts.total *= factor;
	draft.facts.error *= factor;
	for (uint32_t i = 0; i < draft.size; i++)
	{
		draft.entries[i].excess *= factor;
		draft.entries[i].lower *= factor;
	}
	return close_draft(&draft, status, result);
}

/*
 * Takes the smallest capacity that holds as many keys as the sketch has slots.
 * Its divisor is no more than the slots, so the invariant still holds. The one
 * exception is a single slot, since no capacity has a divisor of 1.
 */
static topk_status
fit_for_export(topk_draft *draft)
{
	topk_facts facts = {.algorithm = TOPK_FREQUENT_ITEMS,
						.capacity = TOPK_MIN_CAPACITY};

	draft->kind = TOPK_NO_BYTES;
	if (draft->facts.algorithm == TOPK_FREQUENT_ITEMS)
		return topk_ok();
	while (topk_key_limit(&facts) < draft->facts.capacity &&
		   facts.capacity < TOPK_MAX_CAPACITY)
		facts.capacity *= 2;
	convert(draft, TOPK_FREQUENT_ITEMS);
	return topk_failed(fit(draft, facts.capacity))
			   ? topk_status_of(TOPK_TOO_COARSE)
			   : topk_ok();
}

topk_status
topk_sketch_to_portable(const topk_view *view, topk_bytes *result)
{
	topk_draft draft;
	topk_status status = open_draft(&draft, view);

	if (topk_failed(status))
		return status;
	status = fit_for_export(&draft);
	if (!topk_failed(status) && !topk_draft_header(&draft).portable)
		status = topk_status_of(TOPK_NOT_PORTABLE);
	return close_draft(&draft, status, result);
}

topk_status
topk_sketch_to_datasketches(const topk_view *view, const topk_key_map *map,
							topk_bytes *image)
{
	topk_draft draft;
	topk_status status = open_draft(&draft, view);

	if (topk_failed(status))
		return status;
	status = fit_for_export(&draft);
	if (!topk_failed(status))
		status = topk_draft_map_keys(&draft, map);
	if (!topk_failed(status))
		*image = topk_datasketches_write(&draft);
	topk_draft_free(&draft);
	return status;
}

/*
 * DataSketches samples its median and merges sketches of different sizes, so
 * its error can be more than its capacity promises here. We take the largest
 * capacity whose promise holds.
 */
static topk_status
fit_any_capacity(topk_draft *draft)
{
	for (uint32_t capacity = draft->facts.capacity;
		 capacity >= TOPK_MIN_CAPACITY; capacity /= 2)
		if (!topk_failed(fit(draft, capacity)))
			return topk_ok();
	return topk_malformed("error is too large for the total at any capacity");
}

topk_status
topk_sketch_from_datasketches(topk_bytes image, const topk_key_map *map,
							  topk_bytes *result)
{
	topk_draft draft;
	topk_status status = topk_datasketches_read(image, &draft);

	if (!topk_failed(status))
		status = topk_draft_map_keys(&draft, map);
	if (!topk_failed(status))
		status = fit_any_capacity(&draft);
	return close_draft(&draft, status, result);
}
