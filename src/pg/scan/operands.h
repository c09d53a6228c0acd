/*
 * The expressions that the page scan can work out for a whole page at once:
 * plain columns, constants, and conditions that are made of those.
 *
 * A "constant" here is anything that stays the same through one scan, such as a
 * parameter or now() - interval '1 day'. It is evaluated when a row first needs
 * it, so it raises no error that an ordinary plan would not.
 */
#ifndef TOPK_SCAN_OPERANDS_H
#define TOPK_SCAN_OPERANDS_H

#include "nodes/execnodes.h"

#include "pg/scan/page.h"

/* One table of the scan, and what its operands share. */
typedef struct topk_source
{
	SeqScanState *scan;
	topk_page_reader reader;
	MemoryContext context; /* lasts as long as the constants hold */
} topk_source;

typedef struct topk_operand
{
	topk_column *column; /* NULL for a constant */
	Expr *constant;
	bool evaluated;
	NullableDatum value;
} topk_operand;

/* These two return false if the expression is of another sort. */
extern bool topk_plan_column(topk_source *source, Expr *expression,
							 topk_operand *operand);
extern bool topk_plan_constant(Expr *expression, topk_operand *operand);

extern NullableDatum topk_constant_value(topk_source *source,
										 topk_operand *operand);

/*
 * Plans the clauses of an AND in their order, up to the first that is not
 * simple. Returns the conditions, and says whether they cover all clauses.
 */
extern List *topk_plan_conditions(topk_source *source, List *clauses,
								  bool *complete);

/* These two take the rows that fail out of a selection. */
extern void topk_apply_conditions(topk_source *source, List *conditions,
								  topk_selection *rows);
extern void topk_select_nulls(const topk_column *column, bool wanted,
							  topk_selection *rows);

#endif
