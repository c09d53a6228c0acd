/*
 * The rule that Citus topn follows, as a yardstick. It is not part of topk.
 *
 * It keeps three times its counters, and drops the lighter half when they are
 * full. It subtracts nothing, so it knows only what it has seen of each key,
 * and has no bounds.
 */
#ifndef BENCH_PRUNED_H
#define BENCH_PRUNED_H

#include "workload.h"

/* How many of the true top n it lists, after a union of consecutive parts. */
extern unsigned pruned_found(const workload *stream, uint32_t counters,
							 rollup way, uint32_t n);

#endif
