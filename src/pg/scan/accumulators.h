/*
 * An accumulator computes one aggregate for every group. It keeps a state in
 * each, and takes a selection of rows at a time.
 */
#ifndef TOPK_SCAN_ACCUMULATORS_H
#define TOPK_SCAN_ACCUMULATORS_H

#include "nodes/primnodes.h"

#include "pg/scan/group_sketches.h"
#include "pg/scan/groups.h"

typedef struct topk_accumulator topk_accumulator;

struct topk_accumulator
{
	/* The state is zeros. This may be nullptr. */
	void (*start)(topk_accumulator *self, void *state);

	/* The rows have a column for each argument, and have passed the FILTER. */
	void (*add)(topk_accumulator *self, topk_rows *rows,
				const topk_grouping *groups);

	/* Gives the result, or else the partial state, in the current context. */
	NullableDatum (*finish)(topk_accumulator *self, void *state);

	List *arguments; /* the expressions that it needs */
	size_t state_bytes;
	size_t state_offset; /* in a group; the caller sets it */
};

/* One aggregate of a query. The Aggref's own arguments cannot be evaluated. */
typedef struct topk_call
{
	const Aggref *aggregate;
	List *arguments;
	MemoryContext states; /* lasts as long as the groups */
	MemoryContext scratch;
} topk_call;

extern topk_accumulator *topk_count_accumulator(const topk_call *call);

/* Runs the aggregate's own functions, so it gives what PostgreSQL would. */
extern topk_accumulator *topk_measure_accumulator(const topk_call *call);

/* The n, epsilon or slots must be a constant. */
extern topk_accumulator *topk_sketch_accumulator(const topk_call *call,
												 bool is_slots,
												 topk_sketch_memory *memory);

TOPK_INLINE void *
topk_state_in(topk_group *group, const topk_accumulator *accumulator)
{
	return (char *) group + accumulator->state_offset;
}

#endif
