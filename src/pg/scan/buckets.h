/*
 * Remembering the results of an expression that puts times into buckets.
 *
 * date_trunc('hour', at) gives one result for a whole range of times. We keep
 * the ranges that we have seen, and evaluate the expression only for a time
 * outside them. A range need not be a whole bucket. It ends wherever the zone
 * changes its offset, so we never have to know what PostgreSQL does there.
 */
#ifndef TOPK_SCAN_BUCKETS_H
#define TOPK_SCAN_BUCKETS_H

#include "nodes/execnodes.h"
#include "utils/timestamp.h"

typedef struct topk_buckets topk_buckets;

typedef struct topk_bucket
{
	Timestamp first;
	Timestamp last;
	NullableDatum value;
} topk_bucket;

#define TOPK_NO_BUCKET ((topk_bucket) {.first = 1, .last = 0})

/* Takes a stable expression. Returns nullptr unless it buckets one column. */
extern topk_buckets *topk_plan_buckets(Node *expression, ExprContext *context);

extern const Var *topk_bucketed_column(const topk_buckets *buckets);

/*
 * Starts a page. Returns the memory that new values must be put in. Values that
 * were found before may be freed.
 */
extern MemoryContext topk_begin_buckets(topk_buckets *buckets);

/* Returns nullptr if the expression has to be evaluated for this time. */
extern const topk_bucket *topk_find_bucket(const topk_buckets *buckets,
										   Timestamp time);
extern const topk_bucket *topk_add_bucket(topk_buckets *buckets, Timestamp time,
										  NullableDatum value);

static inline bool
topk_bucket_holds(const topk_bucket *bucket, Timestamp time)
{
	return time >= bucket->first && time <= bucket->last;
}

#endif
