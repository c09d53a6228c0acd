/*
 * Evaluating a list of expressions for a selection.
 *
 * A computed value can be large, and a page can have hundreds of them. So a
 * projection takes as many rows at a time as fit in a small amount of memory.
 */
#ifndef TOPK_SCAN_PROJECTION_H
#define TOPK_SCAN_PROJECTION_H

#include "pg/scan/operands.h"

typedef struct topk_projection topk_projection;

extern topk_projection *topk_plan_projection(topk_scope *scope,
											 List *expressions);

/*
 * Moves one or more of the first rows from `rest` to the result, and gives that
 * a column for each expression. The values last until the next call.
 */
extern void topk_project(topk_projection *projection, topk_selection *rest,
						 topk_rows *result);

#endif
