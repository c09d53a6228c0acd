/* Growing the filter and its unit. */
#include "sketch/rules/filter.h"

topk_filter *
topk_filter_create(void *existing, unsigned bucket_bits)
{
	size_t bytes = topk_filter_bytes(bucket_bits);
	topk_filter *filter =
		memset(topk_host_allocate_beside(existing, bytes), 0, bytes);

	filter->bucket_bits = bucket_bits;
	return filter;
}

topk_filter *
topk_filter_double(topk_filter *filter)
{
	size_t count = (size_t) 1 << filter->bucket_bits;

	filter =
		topk_host_resize(filter, topk_filter_bytes(filter->bucket_bits + 1));
	filter->bucket_bits++;

	/* From the end, so that each bucket is read before it is overwritten. */
	for (size_t i = count; i-- > 0;)
	{
		uint32_t pair = filter->buckets[i] * 0x10001U;

		memcpy(&filter->buckets[2 * i], &pair, sizeof(pair));
	}
	return filter;
}

void
topk_filter_fit_unit(topk_filter *filter, uint64_t error)
{
	unsigned shift = 0;

	/* Rounded up, the error must still fit in a bucket. */
	while (error >> (filter->unit_bits + shift) >= UINT16_MAX)
		shift++;
	if (shift == 0)
		return;

	uint64_t rounding = ((uint64_t) 1 << shift) - 1;

	for (size_t i = 0; i < (size_t) 1 << filter->bucket_bits; i++)
		filter->buckets[i] = (filter->buckets[i] + rounding) >> shift;
	filter->unit_bits += shift;
}
