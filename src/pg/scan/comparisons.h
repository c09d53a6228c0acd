/*
 * The commonest conditions, with no call for each row: integers and times that
 * are compared, text that is tested for equality, and IN lists of those.
 */
#ifndef TOPK_SCAN_COMPARISONS_H
#define TOPK_SCAN_COMPARISONS_H

#include "pg/scan/operands.h"

typedef struct topk_comparison topk_comparison;

/* Returns nullptr for any other clause. */
extern topk_comparison *topk_plan_comparison(topk_scope *scope, Node *clause);

extern void topk_apply_comparison(topk_comparison *self, topk_selection *rows);

#endif
