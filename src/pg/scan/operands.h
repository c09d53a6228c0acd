/*
 * An operand is an expression that is evaluated for a selection of rows.
 *
 * Columns, constants, time buckets and built-in functions of those take a tight
 * loop. Anything else goes through the executor, row by row. Either way it is
 * evaluated only for rows that need it, and so raises no error that an ordinary
 * plan would not.
 *
 * A "constant" here is anything that stays the same through one scan, such as a
 * parameter or now() - interval '1 day'.
 */
#ifndef TOPK_SCAN_OPERANDS_H
#define TOPK_SCAN_OPERANDS_H

#include "executor/executor.h"
#include "miscadmin.h"
#include "utils/memutils.h"

#include "pg/scan/tuples.h"

/*
 * What the expressions of one plan node refer to. A node keeps its scope for
 * the whole query, and plans its operands again for each scan.
 */
typedef struct topk_scope
{
	ScanState *node;
	List *subqueries; /* expressions that are set up only once */

	Bitmapset *wanted; /* the columns that operands read, from 0 */
	const topk_column **columns;

	/* In a scan of a table, these serve system columns and whole rows. */
	const topk_tuples *tuples;
	TupleTableSlot *tuple_slot;
} topk_scope;

typedef struct topk_operand topk_operand;

struct topk_operand
{
	const topk_column *(*evaluate)(topk_operand *operand, topk_selection rows);
	topk_scope *scope;
	topk_column *result;
	int16 length; /* of its type, as in pg_type */
	bool by_value;

	/* Set only if it goes through the executor. */
	struct topk_program *program;
};

/*
 * Whether it has no volatile function and no subquery that runs for each row.
 */
extern bool topk_is_stable(Node *expression);

/* Starts a scan: it forgets which columns were wanted. */
extern void topk_open_scope(topk_scope *scope);

/*
 * A List stands for a qual: clauses in order, up to the first that is not true.
 */
extern topk_operand *topk_plan_operand(topk_scope *scope, Node *expression);

/*
 * For an operand that has a program. The value is copied to the current
 * context.
 */
extern NullableDatum topk_evaluate_row(topk_operand *self, int row);

/* The selection must not be empty. The result lasts until the next call. */
static inline const topk_column *
topk_evaluate(topk_operand *operand, topk_selection rows)
{
	return operand->evaluate(operand, rows);
}

/*
 * Where functions allocate. Nothing in it outlasts the step that put it there.
 */
static inline MemoryContext
topk_scratch(const topk_scope *scope)
{
	return scope->node->ps.ps_ExprContext->ecxt_per_tuple_memory;
}

/* A function that needs memory can also take long, as on large arrays. */
TOPK_INLINE void
topk_tidy(MemoryContext scratch)
{
	if (unlikely(!scratch->isReset || scratch->firstchild))
	{
		MemoryContextReset(scratch);
		CHECK_FOR_INTERRUPTS();
	}
}

#endif
