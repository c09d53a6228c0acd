/*
 * Setting aside the rows whose groups have no room, for a later pass.
 *
 * They are dealt into parts by their groups' hashes. So all rows of a group are
 * in one part, in their order.
 */
#ifndef TOPK_SCAN_OVERFLOW_H
#define TOPK_SCAN_OVERFLOW_H

#include "pg/scan/groups.h"
#include "pg/state/spool.h"

typedef struct topk_overflow topk_overflow;

/*
 * It lives in the current memory context. Rows have the first `count` columns.
 */
extern topk_overflow *topk_overflow_create(TupleDesc input, int count,
										   size_t bytes);

/* Takes the rows that have no group out of the selection. */
extern void topk_set_aside(topk_overflow *overflow, topk_rows *rows,
						   const topk_grouping *grouping);

/* Ends a pass. Returns whether any part is left for another. */
extern bool topk_end_pass(topk_overflow *overflow);

/* Gives the next part to a sink, which may set some of it aside again. */
extern void topk_replay_part(topk_overflow *overflow, topk_sink *sink);

extern topk_spool *topk_overflow_spool(const topk_overflow *overflow);

#endif
