/* How a sketch's top n compares with the true one. */
#ifndef BENCH_SCORE_H
#define BENCH_SCORE_H

#include "workload.h"

typedef struct score
{
	double recall;	   /* these two are percentages of n, or of all the keys */
	double guaranteed; /* if there are fewer */
	uint64_t widest_bracket;
	uint64_t largest_overestimate;
	uint64_t smallest_count;
} score;

/* Aborts on a row that breaks a promise. */
extern score score_top(const workload *stream, topk_bytes value, uint32_t n);

#endif
