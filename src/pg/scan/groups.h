/*
 * Finding the group of each row, in a hash table of limited size.
 *
 * Rows are in one group when PostgreSQL's own equality says so. A group keeps
 * the values of its first row. A query with no GROUP BY has a table with no
 * keys, and so one group.
 */
#ifndef TOPK_SCAN_GROUPS_H
#define TOPK_SCAN_GROUPS_H

#include "access/tupdesc.h"
#include "nodes/pg_list.h"

#include "pg/scan/rows.h"

/* The accumulators' states follow the values. */
typedef struct topk_group
{
	struct topk_group *next; /* in order of arrival */
	uint32 hash;
	NullableDatum values[];
} topk_group;

typedef struct topk_group_shape
{
	TupleDesc input;
	List *columns; /* those that a group keeps, from 0; the keys come first */
	List *equalities; /* an operator for each key */
	size_t bytes;	  /* of a group */
} topk_group_shape;

/* The groups of a selection, by the number of the row. */
typedef struct topk_grouping
{
	topk_group
		*only; /* if all rows are in this group, the arrays are not set */
	topk_group *of[TOPK_MOST_ROWS]; /* nullptr if there was no room for it */
	uint32 hashes[TOPK_MOST_ROWS];
	int left_out;
	topk_group *first_new;
} topk_grouping;

typedef struct topk_groups topk_groups;

/*
 * The table lives in the current memory context, and takes no more groups once
 * that has passed `bytes`. Tables with different salts hash differently.
 */
extern topk_groups *topk_groups_create(const topk_group_shape *shape,
									   size_t bytes, uint32 salt,
									   MemoryContext scratch);

/* The most groups that a table of this size takes. */
extern size_t topk_most_groups(size_t bytes);

/* New groups are zeros past their values. The selection must not be empty. */
extern void topk_find_groups(topk_groups *groups, const topk_rows *rows,
							 topk_grouping *found);

extern topk_group *topk_first_group(const topk_groups *groups);

TOPK_INLINE topk_group *
topk_group_of(const topk_grouping *grouping, int row)
{
	return grouping->only ? grouping->only : grouping->of[row];
}

#endif
