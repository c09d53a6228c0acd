/*
 * The builder: the one way to make a sketch from rows or from other sketches.
 *
 * A builder goes through up to three phases, and asserts that it does so in
 * this order: it is new, it merges frames, and it counts rows. It can count
 * rows after merging only while it holds no more keys than its limit, as after
 * a single frame.
 *
 * Finishing does not end the builder. It can take more input and be finished
 * again, as a window function needs. After a failure it can only be freed.
 */
#ifndef TOPK_BUILDER_H
#define TOPK_BUILDER_H

#include "sketch/rules/batch.h"

/* The fields are private. They are here so that a builder can be embedded. */
typedef struct topk_builder
{
	topk_tally tally;
	topk_batch *batch; /* nullptr until there are enough rows to repay it */
} topk_builder;

/*
 * Keys may be counted in one form and printed in another when the builder is
 * finished. key_growth is the least that printing lengthens a key by, which
 * lets the builder refuse early a sketch that will be too large.
 */
extern void topk_builder_init(topk_builder *builder, topk_rule rule,
							  uint32_t capacity, uint8_t key_growth);

/* Starts a builder that will merge many sketches with these facts. */
extern void topk_builder_init_union(topk_builder *builder,
									const topk_facts *facts);
extern void topk_builder_free(topk_builder *builder);

/*
 * Counts the rows that wait in the batch, and frees it. topk_builder_try_add()
 * then takes no row until topk_builder_add() has been called.
 */
extern topk_status topk_builder_pause(topk_builder *builder);

/* Pauses it too, but hands the rows that wait to a function, uncounted. */
extern void topk_builder_hand_back(topk_builder *builder, topk_row_taker take,
								   void *context);

/* Copies a paused builder. Given the same input, both give the same bytes. */
extern void topk_builder_copy(topk_builder *to, const topk_builder *from);

/*
 * Writes an image of a paused builder, unless `image` is nullptr, and returns
 * its size. It is good only in this process. Restoring it makes a copy.
 */
extern size_t topk_builder_save(const topk_builder *builder, uint8_t *image);
extern void topk_builder_restore(topk_builder *builder, const uint8_t *image);

/* The memory that it has allocated. One more row can about double that. */
extern size_t topk_builder_bytes(const topk_builder *builder);

/* Counts a row. The weight is from 1 to TOPK_MAX_TOTAL. */
extern topk_status topk_builder_add(topk_builder *builder, topk_bytes key,
									uint64_t weight);

/*
 * Counts rows in their order, and uses the array as scratch space. Meanwhile it
 * prefetches `ahead`, which is memory that the caller expects to need next.
 */
extern topk_status topk_builder_add_many(topk_builder *builder, topk_row *rows,
										 size_t count, topk_bytes ahead);

/* Merges a sketch, or the result of topk_builder_finish_partial(). */
extern topk_status topk_builder_merge(topk_builder *builder,
									  const topk_view *view);

/* Merges the second of just two sketches, with the result distillate gives. */
extern topk_status topk_builder_merge_second(topk_builder *builder,
											 const topk_view *view);

/*
 * Writes the sketch as a frame. `printer` may be nullptr. A builder does not
 * track the kinds of what it merges: the caller does, with topk_kind_union().
 */
extern topk_status topk_builder_finish(topk_builder *builder,
									   const topk_key_map *printer,
									   topk_bytes kind, topk_bytes *frame);

/*
 * Writes a prefix and a sealed frame that is good only for merging. It is
 * neither sorted nor cut, so a parallel build loses no accuracy on the way.
 */
extern topk_status topk_builder_finish_partial(topk_builder *builder,
											   const topk_key_map *printer,
											   topk_bytes kind,
											   topk_bytes prefix,
											   topk_bytes *partial);

/*
 * The common case of topk_builder_add(), with no call and no allocation. If it
 * returns false it has done nothing, and topk_builder_add() must take the row.
 */
TOPK_INLINE bool
topk_builder_try_add(topk_builder *builder, topk_bytes key, uint64_t weight)
{
	return builder->batch && topk_batch_push(builder->batch, key, weight);
}

static inline bool
topk_builder_has_waiting_rows(const topk_builder *builder)
{
	return builder->batch && !topk_batch_is_empty(builder->batch);
}

/* The total and the error may lag behind the latest rows. */
static inline topk_facts
topk_builder_facts(const topk_builder *builder)
{
	return topk_tally_facts(&builder->tally);
}

/* Every key in memory, in no order. It must be paused, and lends the keys. */
static inline topk_draft
topk_builder_entries(const topk_builder *builder)
{
	TOPK_ASSERT(!builder->batch);
	return topk_tally_draft(&builder->tally);
}

/* The keys in memory, which can be more than the finished sketch will hold. */
static inline uint32_t
topk_builder_keys(const topk_builder *builder)
{
	return topk_tally_size(&builder->tally);
}

#endif
