/*
 * Reading some columns from a page of tuples.
 *
 * To reach a column, one has to step over those before it. We take all tuples
 * over one column before the next, so the loops are tight, have no
 * unpredictable branch, and their cache misses overlap.
 */
#ifndef TOPK_SCAN_COLUMNS_H
#define TOPK_SCAN_COLUMNS_H

#include "pg/scan/tuples.h"

/* Fills those of the table's first `count` columns that are not nullptr. */
extern void topk_read_columns(topk_tuples *tuples, TupleDesc table,
							  topk_column *const *columns, int count);

#endif
