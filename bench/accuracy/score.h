/* How a sketch's top n compares with the true one. */
#ifndef BENCH_SCORE_H
#define BENCH_SCORE_H

#include "workload.h"

typedef struct score
{
	unsigned found;	 /* listed keys that are in the true top n */
	unsigned proved; /* listed keys that are guaranteed */
	size_t bytes;
	uint64_t error;
	bool parts_were_exact;
	double lower_is_low_by; /* on average, as a part of the true count */
	double count_is_high_by;
} score;

/* A sketch of each part, and then their union. */
extern topk_bytes sketch_of(const workload *stream, topk_rule rule,
							uint32_t capacity, rollup way,
							bool *parts_were_exact);

/*
 * Scores the first n rows of that sketch. Aborts on one that breaks a promise.
 */
extern score score_sketch(const workload *stream, topk_rule rule,
						  uint32_t capacity, rollup way, uint32_t n);

#endif
