/* Recognizing simple expressions, and applying conditions to a page. */
#include "postgres.h"

#include "access/transam.h"
#include "catalog/pg_proc.h"
#include "executor/executor.h"
#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/optimizer.h"
#include "utils/datum.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"

#include "pg/scan/operands.h"
#include "pg/varlena.h"

typedef enum condition_type
{
	IS_NULL_TEST,
	BOOLEAN_COLUMN,
	COMPARISON
} condition_type;

typedef struct condition
{
	condition_type type;
	topk_operand column;
	bool wanted; /* false for IS NOT NULL, and for NOT column */

	/* The rest is for a comparison of the column with a constant. */
	topk_operand constant;
	int column_argument;
	FmgrInfo function;
	FunctionCallInfo call;
} condition;

/*
 * Strips the casts that leave a datum's bits as they are. Widening an integer
 * is one, since the page reader has already extended its sign.
 */
static Expr *
without_free_casts(Expr *expression)
{
	FuncExpr *call = (FuncExpr *) expression;

	if (IsA(expression, RelabelType))
		return without_free_casts(((RelabelType *) expression)->arg);
	if (IsA(call, FuncExpr) && FLOAT8PASSBYVAL &&
		(call->funcid == F_INT8_INT2 || call->funcid == F_INT8_INT4))
		return without_free_casts(linitial(call->args));
	return expression;
}

bool
topk_plan_column(topk_source *source, Expr *expression, topk_operand *operand)
{
	Var *column = (Var *) without_free_casts(expression);

	if (!IsA(column, Var) || column->varattno <= 0)
		return false;

	/* An aggregate's arguments refer to the output of the Seq Scan. */
	if (column->varno == INDEX_VAR)
		return topk_plan_column(
			source,
			list_nth_node(TargetEntry, source->scan->ss.ps.plan->targetlist,
						  column->varattno - 1)
				->expr,
			operand);
	*operand = (topk_operand){
		.column = topk_want_column(&source->reader, column->varattno)};
	return true;
}

bool
topk_plan_constant(Expr *expression, topk_operand *operand)
{
	Node *node = (Node *) expression;

	*operand = (topk_operand){.constant = expression};
	return !contain_subplans(node) && !contain_var_clause(node) &&
		   !contain_volatile_functions(node);
}

NullableDatum
topk_constant_value(topk_source *source, topk_operand *operand)
{
	if (operand->evaluated)
		return operand->value;

	MemoryContext previous = MemoryContextSwitchTo(source->context);
	NullableDatum *value = &operand->value;
	int16 length;
	bool by_value;

	/* With no parent it is not compiled by the JIT, which would not pay. */
	value->value =
		ExecEvalExpr(ExecInitExpr(operand->constant, NULL),
					 source->scan->ss.ps.ps_ExprContext, &value->isnull);
	get_typlenbyval(exprType((Node *) operand->constant), &length, &by_value);
	if (!value->isnull)
		value->value =
			length == -1 ? PointerGetDatum(PG_DETOAST_DATUM_COPY(value->value))
						 : datumCopy(value->value, by_value, length);
	operand->evaluated = true;
	MemoryContextSwitchTo(previous);
	return *value;
}

/*
 * We take only built-in operators. Any other goes through the executor, which
 * checks that the user may call it.
 */
static bool
plan_comparison(topk_source *source, OpExpr *clause, condition *test)
{
	if (list_length(clause->args) != 2 || !func_strict(clause->opfuncid) ||
		clause->opfuncid >= FirstNormalObjectId ||
		func_volatile(clause->opfuncid) == PROVOLATILE_VOLATILE)
		return false;
	test->column_argument =
		topk_plan_constant(lsecond(clause->args), &test->constant) ? 0 : 1;

	Expr *column = list_nth(clause->args, test->column_argument);

	if (!topk_plan_constant(list_nth(clause->args, 1 - test->column_argument),
							&test->constant) ||
		!topk_plan_column(source, column, &test->column))
		return false;
	test->type = COMPARISON;
	test->call = palloc0(SizeForFunctionCallInfo(2));
	fmgr_info(clause->opfuncid, &test->function);
	fmgr_info_set_expr((Node *) clause, &test->function);
	InitFunctionCallInfoData(*test->call, &test->function, 2,
							 clause->inputcollid, NULL, NULL);
	return true;
}

static bool
plan_condition(topk_source *source, Expr *clause, condition *test)
{
	NullTest *null_test = (NullTest *) clause;

	if (IsA(clause, OpExpr))
		return plan_comparison(source, (OpExpr *) clause, test);
	if (IsA(clause, NullTest))
	{
		test->type = IS_NULL_TEST;
		test->wanted = null_test->nulltesttype == IS_NULL;
		return !null_test->argisrow &&
			   topk_plan_column(source, null_test->arg, &test->column);
	}
	test->type = BOOLEAN_COLUMN;
	test->wanted = !is_notclause(clause);
	return topk_plan_column(source,
							test->wanted ? clause : get_notclausearg(clause),
							&test->column);
}

List *
topk_plan_conditions(topk_source *source, List *clauses, bool *complete)
{
	List *conditions = NIL;
	ListCell *cell;

	foreach (cell, clauses)
	{
		condition *test = palloc0(sizeof(*test));

		if (!plan_condition(source, lfirst(cell), test))
			break;
		conditions = lappend(conditions, test);
	}
	*complete = list_length(conditions) == list_length(clauses);
	return conditions;
}

/* Keeps the rows for which an expression of `row` is true, with no branch. */
#define KEEP_ROWS(selection, passes)                                           \
	do                                                                         \
	{                                                                          \
		int kept = 0;                                                          \
                                                                               \
		for (int i = 0, count = (selection)->count; i < count; i++)            \
		{                                                                      \
			int row = (selection)->rows[i];                                    \
                                                                               \
			(selection)->rows[kept] = row;                                     \
			kept += (passes);                                                  \
		}                                                                      \
		(selection)->count = kept;                                             \
	} while (0)

void
topk_select_nulls(const topk_column *column, bool wanted, topk_selection *rows)
{
	if (column->has_nulls)
		KEEP_ROWS(rows, column->nulls[row] == wanted);
	else if (wanted)
		rows->count = 0;
}

TOPK_INLINE bool
compare(const condition *test, Datum value, ExprContext *context)
{
	FunctionCallInfo call = test->call;

	call->args[test->column_argument].value = value;
	call->isnull = false;

	bool passes = DatumGetBool(FunctionCallInvoke(call)) & !call->isnull;

	/* An operator that needs memory can also take long, as on large arrays. */
	if (unlikely(!context->ecxt_per_tuple_memory->isReset))
	{
		ResetExprContext(context);
		CHECK_FOR_INTERRUPTS();
	}
	return passes;
}

static void
apply_comparison(topk_source *source, condition *test, topk_selection *rows)
{
	ExprContext *context = source->scan->ss.ps.ps_ExprContext;
	const topk_column *column = test->column.column;
	NullableDatum constant = topk_constant_value(source, &test->constant);

	if (constant.isnull)
	{
		rows->count = 0;
		return;
	}

	MemoryContext previous =
		MemoryContextSwitchTo(context->ecxt_per_tuple_memory);

	test->call->args[1 - test->column_argument] = constant;
	KEEP_ROWS(rows, compare(test, column->values[row], context));
	MemoryContextSwitchTo(previous);
	ResetExprContext(context);
}

void
topk_apply_conditions(topk_source *source, List *conditions,
					  topk_selection *rows)
{
	ListCell *cell;

	foreach (cell, conditions)
	{
		condition *test = lfirst(cell);
		const topk_column *column = test->column.column;

		topk_select_nulls(column, test->type == IS_NULL_TEST && test->wanted,
						  rows);
		if (test->type == BOOLEAN_COLUMN)
			KEEP_ROWS(rows, DatumGetBool(column->values[row]) == test->wanted);
		else if (test->type == COMPARISON && rows->count > 0)
			apply_comparison(source, test, rows);
	}
}
