/*
 * The filter: an array of buckets that stands for the keys that are not held.
 * Each bucket is an upper bound on the true count of every such key that hashes
 * to it. The idea is from Homem and Carvalho's Filtered Space-Saving (2010).
 *
 * Buckets take 16 bits, so that the array stays in the processor's cache. They
 * count in units of a power of two, which grows with the error. Weights are
 * rounded up to whole units, so a bucket stays an upper bound.
 */
#ifndef TOPK_FILTER_H
#define TOPK_FILTER_H

#include "sketch/base/bytes.h"

typedef struct topk_filter
{
	uint8_t bucket_bits; /* there are 2 to this power of them */
	uint8_t unit_bits;
	uint16_t buckets[];
} topk_filter;

static inline size_t
topk_filter_bytes(unsigned bucket_bits)
{
	return sizeof(topk_filter) + (sizeof(uint16_t) << bucket_bits);
}

/* The filter is all zeros, and lives as long as an existing block. */
extern topk_filter *topk_filter_create(void *existing, unsigned bucket_bits);

/* Splits each bucket in two. Both halves keep its bound. */
extern topk_filter *topk_filter_double(topk_filter *filter);

/* Makes the unit large enough for buckets to reach an error. */
extern void topk_filter_fit_unit(topk_filter *filter, uint64_t error);

/* A table places keys by the low bits of a hash, so we take the high ones. */
TOPK_INLINE uint16_t *
topk_filter_bucket(topk_filter *filter, uint32_t hash)
{
	return &filter->buckets[hash >> (32 - filter->bucket_bits)];
}

/* An amount in units and rounded up. */
TOPK_INLINE uint64_t
topk_filter_units(const topk_filter *filter, uint64_t amount)
{
	return (amount + ((uint64_t) 1 << filter->unit_bits) - 1) >>
		   filter->unit_bits;
}

/* Adds a weight to a bucket, unless that would take it above the error. */
TOPK_INLINE bool
topk_filter_absorb(topk_filter *filter, uint32_t hash, uint64_t weight,
				   uint64_t error)
{
	uint16_t *bucket = topk_filter_bucket(filter, hash);
	uint64_t raised = *bucket + topk_filter_units(filter, weight);

	if (TOPK_UNLIKELY(raised > error >> filter->unit_bits))
		return false;
	*bucket = raised;
	return true;
}

/* Makes a bucket cover a key that is being dropped. */
TOPK_INLINE void
topk_filter_cover(topk_filter *filter, uint32_t hash, uint64_t upper_bound)
{
	uint16_t *bucket = topk_filter_bucket(filter, hash);

	*bucket = topk_max(*bucket, topk_filter_units(filter, upper_bound));
}

TOPK_INLINE uint64_t
topk_filter_bound(topk_filter *filter, uint32_t hash)
{
	return (uint64_t) *topk_filter_bucket(filter, hash) << filter->unit_bits;
}

#endif
