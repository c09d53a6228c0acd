/* Taking the rows that fail a WHERE or a FILTER out of a selection. */
#ifndef TOPK_SCAN_CONDITIONS_H
#define TOPK_SCAN_CONDITIONS_H

#include "pg/scan/operands.h"

typedef struct topk_condition topk_condition;

/* A clause sees only the rows that have passed those before it. */
extern topk_condition *topk_plan_clauses(topk_scope *scope, List *clauses);

extern void topk_apply_condition(const topk_condition *condition,
								 topk_selection *rows);

#endif
