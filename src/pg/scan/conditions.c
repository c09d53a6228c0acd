/* AND, OR and the tests of one value, for a selection at a time. */
#include "postgres.h"

#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"

#include "pg/scan/comparisons.h"
#include "pg/scan/conditions.h"

typedef enum condition_type
{
	ALL_PARTS,
	ANY_PART,
	COMPARISON,
	VALUE_IS_TRUE,
	VALUE_IS_FALSE,
	VALUE_IS_NULL,
	VALUE_IS_NOT_NULL
} condition_type;

struct topk_condition
{
	condition_type type;
	List *parts;
	topk_comparison *comparison;
	topk_operand *operand;
};

static topk_condition *plan_clause(topk_scope *scope, Node *clause);

static topk_condition *
make_condition(topk_condition fields)
{
	return memcpy(palloc(sizeof(fields)), &fields, sizeof(fields));
}

static topk_condition *
plan_test(topk_scope *scope, condition_type type, void *expression)
{
	return make_condition((topk_condition){
		type, .operand = topk_plan_operand(scope, expression)});
}

static topk_condition *
plan_parts(topk_scope *scope, condition_type type, List *clauses)
{
	List *parts = NIL;
	ListCell *cell;

	foreach (cell, clauses)
		parts = lappend(parts, plan_clause(scope, lfirst(cell)));
	return make_condition((topk_condition){type, parts});
}

static topk_condition *
plan_clause(topk_scope *scope, Node *clause)
{
	NullTest *null_test = (NullTest *) clause;

	check_stack_depth();
	if (is_andclause(clause) || is_orclause(clause))
		return plan_parts(scope, is_orclause(clause) ? ANY_PART : ALL_PARTS,
						  ((BoolExpr *) clause)->args);
	if (is_notclause(clause))
		return plan_test(scope, VALUE_IS_FALSE, get_notclausearg(clause));
	if (IsA(clause, NullTest) && !null_test->argisrow &&
		IsA(null_test->arg, Var) && ((Var *) null_test->arg)->varattno > 0)
		return plan_test(scope,
						 null_test->nulltesttype == IS_NULL ? VALUE_IS_NULL
															: VALUE_IS_NOT_NULL,
						 null_test->arg);

	topk_comparison *comparison = topk_plan_comparison(scope, clause);

	return comparison ? make_condition((topk_condition){
							COMPARISON, .comparison = comparison})
					  : plan_test(scope, VALUE_IS_TRUE, clause);
}

/* From the first volatile clause on, calls have to come in the rows' order. */
topk_condition *
topk_plan_clauses(topk_scope *scope, List *clauses)
{
	int stable = 0;

	while (stable < list_length(clauses) &&
		   !contain_volatile_functions(list_nth(clauses, stable)))
		stable++;

	topk_condition *all =
		plan_parts(scope, ALL_PARTS, list_truncate(list_copy(clauses), stable));

	if (stable < list_length(clauses))
		all->parts =
			lappend(all->parts, plan_test(scope, VALUE_IS_TRUE,
										  list_copy_tail(clauses, stable)));
	return all;
}

/* A part sees only the rows that have failed those before it. */
static void
apply_any_part(List *parts, topk_selection *rows)
{
	uint16 room[2][TOPK_MOST_ROWS];
	topk_selection undecided = topk_copy_selection(room[0], *rows);
	bool passed[TOPK_MOST_ROWS] = {false};
	ListCell *cell;

	foreach (cell, parts)
	{
		topk_selection passing = topk_copy_selection(room[1], undecided);

		topk_apply_condition(lfirst(cell), &passing);
		for (int i = 0; i < passing.count; i++)
			passed[passing.rows[i]] = true;
		if (passing.count > 0 && lnext(parts, cell))
			TOPK_KEEP_ROWS(&undecided, !passed[row]);
	}
	TOPK_KEEP_ROWS(rows, passed[row]);
}

static void
apply_test(condition_type type, const topk_column *column, topk_selection *rows)
{
	if (type == VALUE_IS_NULL)
		TOPK_KEEP_ROWS(rows, topk_is_null(column, row));
	else
		topk_drop_nulls(column, rows);
	if (type == VALUE_IS_TRUE || type == VALUE_IS_FALSE)
		TOPK_KEEP_ROWS(rows, DatumGetBool(column->values[row]) ==
								 (type == VALUE_IS_TRUE));
}

void
topk_apply_condition(const topk_condition *condition, topk_selection *rows)
{
	ListCell *cell;

	if (rows->count == 0)
		return;
	check_stack_depth();
	if (condition->operand)
		apply_test(condition->type, topk_evaluate(condition->operand, *rows),
				   rows);
	else if (condition->type == COMPARISON)
		topk_apply_comparison(condition->comparison, rows);
	else if (condition->type == ANY_PART)
		apply_any_part(condition->parts, rows);
	else
		foreach (cell, condition->parts)
			topk_apply_condition(lfirst(cell), rows);
}
