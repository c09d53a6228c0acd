/* Count-Min with a min-heap of the top 10: a yardstick, not part of topk. */
#ifndef BENCH_COUNT_MIN_H
#define BENCH_COUNT_MIN_H

#include "workload.h"

constexpr int COUNT_MIN_ROWS = 5;
constexpr int COUNT_MIN_COLUMNS = 2719;
constexpr size_t COUNT_MIN_BYTES =
	sizeof(uint32_t) * COUNT_MIN_ROWS * COUNT_MIN_COLUMNS;

/* The largest overestimate among the ten keys that it reports. */
extern uint64_t count_min_overestimate(const workload *stream);

#endif
