/*
 * Grouping rows and computing aggregates, within a limit on memory.
 *
 * The limit is 4 times work_mem * hash_mem_multiplier, and one sketch at work.
 * Rows whose groups have no room are set aside for later passes. Keys whose
 * sketches have no room wait in a temporary file: see group_sketches.h.
 */
#ifndef TOPK_SCAN_AGGREGATION_H
#define TOPK_SCAN_AGGREGATION_H

#include "pg/scan/operands.h"

/* What the planner tells a page scan. */
typedef struct topk_task
{
	bool is_grouped;  /* it can be so with no keys, if all were constants */
	List *keys;		  /* columns of the input, from 0 */
	List *equalities; /* an operator for each */

	/* These have an element for each aggregate. */
	List *aggregates;
	List *roles;
	List *expressions; /* its FILTER or else true, and then its arguments */
} topk_task;

typedef struct topk_usage
{
	uint64 groups;
	uint64 passes;
	uint64 memory_bytes; /* at the peak */
	uint64 file_bytes;	 /* likewise */
} topk_usage;

typedef struct topk_aggregation topk_aggregation;

/*
 * The node's scan tuple has the input's columns, and then one for each
 * aggregate. `shown` has those of the input that a group must be able to show.
 */
extern topk_aggregation *topk_begin_aggregation(const topk_task *task,
												topk_scope *scope,
												Bitmapset *shown);

/* Takes all the rows. */
extern void topk_aggregate_rows(topk_aggregation *self, topk_rows *rows);

/*
 * Once the input has ended, puts a group in the scan tuple, or returns false.
 */
extern bool topk_next_group(topk_aggregation *self);

extern topk_usage topk_end_aggregation(topk_aggregation *self);

/* The most groups that one pass takes at the current settings. */
extern size_t topk_groups_per_pass(void);

#endif
