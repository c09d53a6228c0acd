/* Order statistics of a table's counts: exact, and linear at worst. */
#ifndef TOPK_SELECT_H
#define TOPK_SELECT_H

#include "sketch/table/table.h"

/*
 * The count that would stand at a rank, from 0, in ascending order. No counter
 * may be retired or below lowest.
 */
extern uint64_t topk_select(const topk_table *table, uint32_t rank,
							uint64_t lowest);

#endif
