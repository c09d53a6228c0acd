/* Choosing how to evaluate an expression, and each of those ways. */
#include "postgres.h"

#include "access/sysattr.h"
#include "access/transam.h"
#include "catalog/pg_proc.h"
#include "catalog/pg_type.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/optimizer.h"
#include "utils/datum.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"

#include "pg/scan/buckets.h"
#include "pg/scan/operands.h"
#include "pg/varlena.h"

constexpr int MOST_ARGUMENTS = 2;

/* An expression as the executor runs it. */
typedef struct topk_program
{
	ExprState *compiled;
	List *inputs; /* the columns that it reads, from 0 */
	bool needs_tuple;
} topk_program;

/* Each way uses only some of the fields. */
typedef struct operand
{
	topk_operand base;
	int column;
	topk_program *program;
	topk_operand *arguments[MOST_ARGUMENTS];
	FunctionCallInfo call;
	topk_buckets *buckets;
} operand;

bool
topk_is_stable(Node *expression)
{
	return !contain_volatile_functions(expression) &&
		   !contain_subplans(expression);
}

void
topk_open_scope(topk_scope *scope)
{
	scope->wanted = nullptr;
	scope->node->ps.scanopsfixed = false;
	ExecStoreAllNullTuple(scope->node->ss_ScanTupleSlot);
}

static ExprState *
compile(Node *expression, PlanState *parent)
{
	return IsA(expression, List) ? ExecInitQual((List *) expression, parent)
								 : ExecInitExpr((Expr *) expression, parent);
}

/*
 * A subquery adds itself to its parent node, so it must last as long as that.
 */
static ExprState *
compile_once(topk_scope *scope, Node *expression)
{
	Node *first =
		IsA(expression, List) ? linitial((List *) expression) : expression;

	for (int i = 0; i < list_length(scope->subqueries); i += 2)
		if (list_nth(scope->subqueries, i) == first)
			return list_nth(scope->subqueries, i + 1);

	PlanState *node = &scope->node->ps;
	MemoryContext previous = MemoryContextSwitchTo(node->state->es_query_cxt);
	ExprState *compiled = compile(expression, node);

	scope->subqueries = lappend(lappend(scope->subqueries, first), compiled);
	MemoryContextSwitchTo(previous);
	return compiled;
}

/* With no parent it is not compiled by the JIT, which would not pay. */
static topk_program *
plan_program(topk_scope *scope, Node *expression)
{
	topk_program *program = palloc0(sizeof(*program));
	List *columns = pull_var_clause(expression, 0);
	ListCell *cell;

	program->compiled = contain_subplans(expression)
							? compile_once(scope, expression)
							: compile(expression, nullptr);
	foreach (cell, columns)
		program->needs_tuple |= lfirst_node(Var, cell)->varattno <= 0;
	foreach (cell, program->needs_tuple ? NIL : columns)
	{
		int column = lfirst_node(Var, cell)->varattno - 1;

		program->inputs = list_append_unique_int(program->inputs, column);
		scope->wanted = bms_add_member(scope->wanted, column);
	}
	return program;
}

static NullableDatum
run_program(const topk_operand *self, const topk_program *program, int row)
{
	topk_scope *scope = self->scope;
	ExprContext *context = scope->node->ps.ps_ExprContext;
	TupleTableSlot *slot = scope->node->ss_ScanTupleSlot;
	HeapTupleData tuple;
	NullableDatum result;
	ListCell *cell;

	foreach (cell, program->inputs)
	{
		const topk_column *input = scope->columns[lfirst_int(cell)];

		slot->tts_values[lfirst_int(cell)] = input->values[row];
		slot->tts_isnull[lfirst_int(cell)] = topk_is_null(input, row);
	}
	if (program->needs_tuple)
	{
		tuple = topk_tuple_at(scope->tuples, row);
		slot = ExecStoreHeapTuple(&tuple, scope->tuple_slot, false);
	}
	context->ecxt_scantuple = slot;
	result.value =
		ExecEvalExprSwitchContext(program->compiled, context, &result.isnull);
	if (!result.isnull && !self->by_value)
		result.value = datumCopy(result.value, false, self->length);
	topk_tidy(context->ecxt_per_tuple_memory);
	return result;
}

NullableDatum
topk_evaluate_row(topk_operand *self, int row)
{
	CHECK_FOR_INTERRUPTS();
	return run_program(self, self->program, row);
}

static const topk_column *
evaluate_by_row(topk_operand *self, topk_selection rows)
{
	self->result->has_nulls = false;
	for (int i = 0; i < rows.count; i++)
		topk_column_set(self->result, rows.rows[i],
						topk_evaluate_row(self, rows.rows[i]));
	return self->result;
}

static const topk_column *
evaluate_column(topk_operand *self, topk_selection rows)
{
	return self->scope->columns[((operand *) self)->column];
}

static const topk_column *
evaluate_again(topk_operand *self, topk_selection rows)
{
	return self->result;
}

static const topk_column *
evaluate_constant(topk_operand *self, topk_selection rows)
{
	MemoryContext previous = MemoryContextSwitchTo(GetMemoryChunkContext(self));
	NullableDatum value = run_program(self, ((operand *) self)->program, 0);

	if (!value.isnull && self->length == -1)
		value.value = PointerGetDatum(PG_DETOAST_DATUM_PACKED(value.value));
	MemoryContextSwitchTo(previous);
	self->result->has_nulls = false;
	for (size_t row = 0; row < TOPK_MOST_ROWS; row++)
		topk_column_set(self->result, row, value);
	self->evaluate = evaluate_again;
	return self->result;
}

static const topk_column *
evaluate_bucket(topk_operand *base, topk_selection rows)
{
	operand *self = (operand *) base;
	const topk_column *times = base->scope->columns[self->column];
	MemoryContext previous =
		MemoryContextSwitchTo(topk_begin_buckets(self->buckets));
	topk_bucket bucket = TOPK_NO_BUCKET;

	base->result->has_nulls = false;
	for (int i = 0; i < rows.count; i++)
	{
		int row = rows.rows[i];
		Timestamp time = DatumGetTimestamp(times->values[row]);

		if (unlikely(topk_is_null(times, row)))
		{
			topk_column_set(base->result, row,
							run_program(base, self->program, row));
			continue;
		}
		if (unlikely(!topk_bucket_holds(&bucket, time)))
		{
			const topk_bucket *known = topk_find_bucket(self->buckets, time);

			bucket =
				known ? *known
					  : *topk_add_bucket(self->buckets, time,
										 run_program(base, self->program, row));
			base->result->has_nulls |= bucket.value.isnull;
		}
		base->result->values[row] = bucket.value.value;
		base->result->nulls[row] = bucket.value.isnull;
	}
	MemoryContextSwitchTo(previous);
	return base->result;
}

/* Integer weights come through this cast. */
static const topk_column *
evaluate_widening(topk_operand *base, topk_selection rows)
{
	topk_operand *argument = ((operand *) base)->arguments[0];
	const topk_column *narrow = topk_evaluate(argument, rows);
	topk_column *wide = base->result;
	int16 length = argument->length;

	wide->has_nulls = narrow->has_nulls;
	if (narrow->has_nulls)
		memcpy(wide->nulls, narrow->nulls, sizeof(wide->nulls));
	for (int i = 0; i < rows.count; i++)
		wide->values[rows.rows[i]] =
			Int64GetDatum(topk_widen(narrow->values[rows.rows[i]], length));
	return wide;
}

/* A function of one argument gets it twice, which does no harm. */
static const topk_column *
evaluate_call(topk_operand *base, topk_selection rows)
{
	operand *self = (operand *) base;
	FunctionCallInfo call = self->call;
	PGFunction function = call->flinfo->fn_addr;
	const topk_column *left = topk_evaluate(self->arguments[0], rows);
	const topk_column *right =
		call->nargs > 1 ? topk_evaluate(self->arguments[1], rows) : left;
	MemoryContext scratch = topk_scratch(base->scope);
	MemoryContext previous = MemoryContextSwitchTo(scratch);
	topk_column *result = base->result;
	uint16 room[TOPK_MOST_ROWS];
	topk_selection called = topk_copy_selection(room, rows);

	topk_drop_nulls(left, &called);
	topk_drop_nulls(right, &called);
	memset(result->nulls, true, sizeof(result->nulls));

	bool has_nulls = called.count < rows.count;

	for (int i = 0; i < called.count; i++)
	{
		int row = room[i];

		call->args[0].value = left->values[row];
		call->args[1].value = right->values[row];
		call->isnull = false;
		result->values[row] = function(call);
		has_nulls |= result->nulls[row] = call->isnull;
		topk_tidy(scratch);
	}
	result->has_nulls = has_nulls;
	MemoryContextSwitchTo(previous);
	return result;
}

/*
 * The function must be built in, so that no statistics are kept of it, and
 * give a value that takes no memory. Its arguments must not need the executor.
 */
static bool
plan_call(operand *self, Node *expression, Oid function, Oid collation,
		  List *arguments)
{
	int count = list_length(arguments);

	if (!self->base.by_value || count > MOST_ARGUMENTS ||
		function >= FirstNormalObjectId || !func_strict(function))
		return false;
	for (int i = 0; i < count; i++)
	{
		self->arguments[i] =
			topk_plan_operand(self->base.scope, list_nth(arguments, i));
		if (self->arguments[i]->program)
			return false;
	}

	FmgrInfo *info = palloc(sizeof(*info));
	bool widens = function == F_INT8_INT2 || function == F_INT8_INT4;

	self->base.evaluate = widens ? evaluate_widening : evaluate_call;
	fmgr_info(function, info);
	fmgr_info_set_expr(expression, info);
	self->call = palloc0(SizeForFunctionCallInfo(MOST_ARGUMENTS));
	InitFunctionCallInfoData(*self->call, info, count, collation, nullptr,
							 nullptr);
	return true;
}

static bool
plan_any_call(operand *self, Node *expression)
{
	FuncExpr *function = (FuncExpr *) expression;
	OpExpr *operator = (OpExpr *) expression;

	if (IsA(expression, FuncExpr))
		return plan_call(self, expression, function->funcid,
						 function->inputcollid, function->args);
	return IsA(expression, OpExpr) &&
		   plan_call(self, expression, operator->opfuncid,
					 operator->inputcollid, operator->args);
}

static void
want_column(operand *self, const Var *column)
{
	self->column = column->varattno - 1;
	self->base.scope->wanted =
		bms_add_member(self->base.scope->wanted, self->column);
}

topk_operand *
topk_plan_operand(topk_scope *scope, Node *expression)
{
	operand *self = palloc0(sizeof(*self));
	topk_operand *base = &self->base;

	check_stack_depth();
	while (IsA(expression, RelabelType))
		expression = (Node *) ((RelabelType *) expression)->arg;
	base->scope = scope;
	get_typlenbyval(IsA(expression, List) ? BOOLOID : exprType(expression),
					&base->length, &base->by_value);
	if (IsA(expression, Var) && ((Var *) expression)->varattno > 0)
	{
		want_column(self, (Var *) expression);
		base->evaluate = evaluate_column;
		return base;
	}

	bool is_stable = topk_is_stable(expression);
	bool is_constant = is_stable && !contain_var_clause(expression);

	base->result = palloc(sizeof(topk_column));
	if (is_stable && !is_constant)
		self->buckets =
			topk_plan_buckets(expression, scope->node->ps.ps_ExprContext);
	if (is_constant)
		base->evaluate = evaluate_constant;
	else if (self->buckets)
	{
		want_column(self, topk_bucketed_column(self->buckets));
		base->evaluate = evaluate_bucket;
	}
	else if (is_stable && plan_any_call(self, expression))
		return base;
	else
		base->evaluate = evaluate_by_row;
	self->program = plan_program(scope, expression);
	base->program = base->evaluate == evaluate_by_row ? self->program : nullptr;
	return base;
}
