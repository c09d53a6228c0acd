/*
 * A counter takes single rows or whole pages. Either way it must do what the
 * transition function does: skip a row with a NULL key or with no weight, and
 * check the n, epsilon or slots only on the rows that count.
 */
#include "postgres.h"

#include "catalog/objectaccess.h"
#include "catalog/pg_proc.h"
#include "executor/executor.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "utils/acl.h"
#include "utils/lsyscache.h"

#include "pg/errors.h"
#include "pg/keys/casts.h"
#include "pg/scan/counters.h"
#include "pg/versions.h"

static bool
is_true(const Expr *expression)
{
	const Const *constant = (const Const *) expression;

	return IsA(constant, Const) && !constant->constisnull &&
		   DatumGetBool(constant->constvalue);
}

/* As the Aggregate node would. */
static void
check_permission(Oid aggregate)
{
	AclResult result = TOPK_CHECK_EXECUTE(aggregate, GetUserId());

	if (result != ACLCHECK_OK)
		aclcheck_error(result, OBJECT_AGGREGATE, get_func_name(aggregate));
	InvokeFunctionExecuteHook(aggregate);
}

void
topk_counter_init(topk_scan_counter *counter, const Aggref *call,
				  List *expressions, PlanState *node, MemoryContext context)
{
	check_permission(call->aggfnoid);
	*counter =
		(topk_scan_counter){.role = topk_role_of(call),
							.partial = DO_AGGSPLIT_SKIPFINAL(call->aggsplit),
							.collation = call->inputcollid,
							.context = context};
	for (int i = 0; i < Min(list_length(expressions), TOPK_EXPRESSIONS); i++)
	{
		if (i == TOPK_FILTER && is_true(linitial(expressions)))
			continue;
		counter->expressions[i] = list_nth(expressions, i);
		counter->compiled[i] = ExecInitExpr(counter->expressions[i], node);
	}
}

NullableDatum
topk_counter_finish(topk_scan_counter *counter)
{
	NullableDatum result = {.isnull = true};

	if (counter->role == TOPK_COUNT_STAR)
		result = (NullableDatum){Int64GetDatum(counter->rows)};
	else if (counter->state)
		result = (NullableDatum){counter->partial
									 ? topk_state_to_partial(counter->state)
									 : topk_state_to_sketch(counter->state)};
	counter->state = NULL;
	counter->rows = 0;
	return result;
}

/* What an argument is when the call does not have it. */
static NullableDatum
default_of(int place)
{
	return (NullableDatum){place == TOPK_SIZING ? Float8GetDatum(TOPK_DEFAULT_N)
												: Int64GetDatum(1)};
}

static topk_state *
state_for(topk_scan_counter *counter, NullableDatum sizing)
{
	bool is_slots = counter->role == TOPK_SPACE_SAVING_AGG;
	topk_state *state = counter->state;

	if (state && topk_has_sizing(state, sizing, is_slots))
		return state;

	Node *key = (Node *) counter->expressions[TOPK_KEY];
	MemoryContext previous = MemoryContextSwitchTo(counter->context);

	topk_refuse_silent_cast(key);

	topk_codec *codec = topk_codec_create(exprType(key), counter->collation);

	counter->state = topk_state_for_row(state, sizing, is_slots, codec);
	MemoryContextSwitchTo(previous);
	return counter->state;
}

TOPK_INLINE NullableDatum
evaluate(const topk_scan_counter *counter, int place, ExprContext *context)
{
	NullableDatum result = default_of(place);

	if (counter->compiled[place])
		result.value =
			ExecEvalExpr(counter->compiled[place], context, &result.isnull);
	return result;
}

void
topk_counter_add_row(topk_scan_counter *counter, ExprContext *context)
{
	NullableDatum passes = evaluate(counter, TOPK_FILTER, context);

	if (counter->compiled[TOPK_FILTER] &&
		(passes.isnull || !DatumGetBool(passes.value)))
		return;
	if (counter->role == TOPK_COUNT_STAR)
	{
		counter->rows++;
		return;
	}

	NullableDatum key = evaluate(counter, TOPK_KEY, context);
	NullableDatum sizing = evaluate(counter, TOPK_SIZING, context);
	NullableDatum given = evaluate(counter, TOPK_WEIGHT, context);
	uint64 weight = key.isnull ? 0 : topk_row_weight(false, given);

	if (weight > 0)
		topk_state_add(state_for(counter, sizing), key.value, weight);
}

topk_page_feed *
topk_plan_page_feed(const topk_scan_counter *counter, topk_source *source)
{
	Expr *const *given = counter->expressions;
	topk_page_feed *feed = palloc0(sizeof(*feed));
	topk_operand *operands = feed->operands;
	bool simple;

	feed->conditions = topk_plan_conditions(
		source, make_ands_implicit(given[TOPK_FILTER]), &simple);
	if (counter->role == TOPK_COUNT_STAR)
		return simple ? feed : NULL;
	for (int place = TOPK_SIZING; place <= TOPK_WEIGHT; place++)
		if (!given[place])
			operands[place] =
				(topk_operand){.evaluated = true, .value = default_of(place)};
		else if (!topk_plan_constant(given[place], &operands[place]))
			simple &= place == TOPK_WEIGHT &&
					  topk_plan_column(source, given[place], &operands[place]);
	return simple && topk_plan_column(source, given[TOPK_KEY],
									  &operands[TOPK_KEY])
			   ? feed
			   : NULL;
}

/* Drops the rows that have no weight, and puts the others' weights in rows. */
static void
weigh(topk_operand *weight, topk_source *source, topk_selection *selection,
	  topk_row *rows)
{
	int count = selection->count;

	if (!weight->column)
	{
		uint64 each =
			topk_row_weight(false, topk_constant_value(source, weight));

		for (int i = 0; i < count; i++)
			rows[i].weight = each;
		selection->count = each > 0 ? count : 0;
		return;
	}

	int kept = 0;

	for (int i = 0; i < count; i++)
	{
		int row = selection->rows[kept] = selection->rows[i];

		rows[kept].weight =
			topk_row_weight(false, topk_column_value(weight->column, row));
		kept += rows[kept].weight > 0;
	}
	selection->count = kept;
}

/* The builder reads most keys where they lie in the page. */
static void
add_keys(topk_state *state, const topk_column *keys,
		 const topk_selection *selection, topk_row *rows, topk_source *source)
{
	topk_word words[TOPK_MOST_ROWS];
	topk_codec codec = *state->codec;
	int count = selection->count;
	int first_waiting = 0;

	for (int i = 0; i < count; i++)
	{
		Datum datum = keys->values[selection->rows[i]];

		if (likely(topk_key_is_at_hand(&codec, datum)))
		{
			topk_bytes key = topk_counted_key(&codec, datum, &words[i]);

			rows[i].key = key.data;
			rows[i].key_length = key.length;
			continue;
		}
		topk_state_add_many(state, rows + first_waiting, i - first_waiting,
							TOPK_NO_BYTES);
		topk_state_add(state, datum, rows[i].weight);
		ResetExprContext(source->scan->ss.ps.ps_ExprContext);
		first_waiting = i + 1;
	}
	topk_state_add_many(state, rows + first_waiting, count - first_waiting,
						source->reader.ahead);
	source->reader.ahead = TOPK_NO_BYTES;
}

void
topk_counter_add_page(topk_scan_counter *counter, topk_page_feed *feed,
					  topk_source *source, const topk_selection *page_rows)
{
	ExprContext *context = source->scan->ss.ps.ps_ExprContext;
	const topk_column *keys = feed->operands[TOPK_KEY].column;
	topk_selection selection = *page_rows;
	topk_row rows[TOPK_MOST_ROWS];

	topk_apply_conditions(source, feed->conditions, &selection);
	if (counter->role == TOPK_COUNT_STAR)
	{
		counter->rows += selection.count;
		return;
	}
	topk_select_nulls(keys, false, &selection);
	if (selection.count > 0)
		weigh(&feed->operands[TOPK_WEIGHT], source, &selection, rows);
	if (selection.count == 0)
		return;

	topk_state *state = state_for(
		counter, topk_constant_value(source, &feed->operands[TOPK_SIZING]));
	MemoryContext previous =
		MemoryContextSwitchTo(context->ecxt_per_tuple_memory);

	add_keys(state, keys, &selection, rows, source);
	MemoryContextSwitchTo(previous);
}
