/* How a sketch's top n compares with the true one. */
#ifndef BENCH_SCORE_H
#define BENCH_SCORE_H

#include "workload.h"

typedef struct score
{
	unsigned found;	 /* listed keys that are in the true top n */
	unsigned proved; /* listed keys that are guaranteed */
	size_t bytes;
	uint64_t largest_overestimate;
	uint64_t smallest_count;
} score;

/*
 * Builds a sketch from some consecutive parts, and scores its first n rows.
 * Aborts on a row that breaks a promise.
 */
extern score score_sketch(const workload *stream, topk_rule rule,
						  uint32_t capacity, size_t parts, uint32_t n);

#endif
