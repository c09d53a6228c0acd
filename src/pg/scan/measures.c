/*
 * The accumulator of sum, avg, min, max and their kin. It calls the aggregate's
 * functions by the rules of CREATE AGGREGATE.
 */
#include "postgres.h"

#include "catalog/pg_aggregate.h"
#include "utils/builtins.h"
#include "utils/datum.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"

#include "pg/scan/accumulators.h"
#include "pg/scan/operands.h"

typedef struct measure
{
	topk_accumulator base;
	MemoryContext states;
	MemoryContext scratch;
	NullableDatum initial;
	int16 length; /* of the state's type */
	bool by_value;
	FunctionCallInfo transition;
	FunctionCallInfo final; /* or the serialization; nullptr if there is none */
} measure;

static Datum
keep(const measure *self, Datum value)
{
	MemoryContext previous = MemoryContextSwitchTo(self->states);

	value = datumCopy(value, self->by_value, self->length);
	MemoryContextSwitchTo(previous);
	return value;
}

static void
start(topk_accumulator *base, void *state)
{
	measure *self = (measure *) base;
	NullableDatum initial = self->initial;

	*(NullableDatum *) state =
		initial.isnull ? initial : (NullableDatum){keep(self, initial.value)};
}

/* No built-in function makes a state NULL again once it has a value. */
TOPK_INLINE void
advance(const measure *self, NullableDatum *state, Datum value)
{
	FunctionCallInfo call = self->transition;

	if (unlikely(state->isnull) && call->flinfo->fn_strict)
	{
		*state = (NullableDatum){keep(self, value)};
		return;
	}
	call->args[0].value = state->value;
	call->args[0].isnull = state->isnull;
	call->args[1].value = value;

	Datum next = FunctionCallInvoke(call);

	if (!self->by_value && next != state->value)
	{
		next = keep(self, next);
		if (!state->isnull)
			pfree(DatumGetPointer(state->value));
	}
	state->value = next;
	state->isnull = false;
	topk_tidy(self->scratch);
}

static void
add(topk_accumulator *base, topk_rows *rows, const topk_grouping *groups)
{
	const measure *self = (measure *) base;
	const topk_column *column = rows->columns[0];
	MemoryContext previous = MemoryContextSwitchTo(self->scratch);

	for (int i = 0; i < rows->selection.count; i++)
	{
		int row = rows->selection.rows[i];

		if (!topk_is_null(column, row))
			advance(self, topk_state_in(topk_group_of(groups, row), base),
					column->values[row]);
	}
	MemoryContextSwitchTo(previous);
}

/* Like int4_sum(), this may wrap around. */
TOPK_INLINE void
add_to_sum(NullableDatum *sum, uint64 value)
{
	sum->value += value;
	sum->isnull = false;
}

/* The commonest measure needs no call. */
static void
add_integers(topk_accumulator *base, topk_rows *rows,
			 const topk_grouping *groups)
{
	const topk_column *column = rows->columns[0];
	uint16 room[TOPK_MOST_ROWS];
	topk_selection summed = topk_copy_selection(room, rows->selection);
	uint64 total = 0;

	topk_drop_nulls(column, &summed);
	for (int i = 0; i < summed.count; i++)
	{
		int64 value = DatumGetInt32(column->values[summed.rows[i]]);

		total += value;
		if (!groups->only)
			add_to_sum(topk_state_in(groups->of[summed.rows[i]], base), value);
	}
	if (groups->only && summed.count > 0)
		add_to_sum(topk_state_in(groups->only, base), total);
}

static NullableDatum
finish(topk_accumulator *base, void *state)
{
	FunctionCallInfo call = ((measure *) base)->final;
	NullableDatum result = *(NullableDatum *) state;

	if (!call || (result.isnull && call->flinfo->fn_strict))
		return result;
	call->args[0] = result;
	call->isnull = false;
	result.value = FunctionCallInvoke(call);
	result.isnull = call->isnull;
	return result;
}

/*
 * The functions ask their Aggregate node where to keep their states. That is
 * all that the built-in ones ask, and all that this stand-in can tell.
 */
static Node *
stand_in_aggregate(MemoryContext states)
{
	AggState *node = makeNode(AggState);

	node->curaggcontext = makeNode(ExprContext);
	node->curaggcontext->ecxt_per_tuple_memory = states;
	return (Node *) node;
}

static FunctionCallInfo
prepare_call(Oid function, int arguments, Node *aggregate)
{
	if (!OidIsValid(function))
		return nullptr;

	FunctionCallInfo call = palloc0(SizeForFunctionCallInfo(arguments));
	FmgrInfo *info = palloc(sizeof(*info));

	fmgr_info(function, info);
	InitFunctionCallInfoData(*call, info, arguments, InvalidOid, aggregate,
							 nullptr);
	return call;
}

static NullableDatum
initial_state(HeapTuple definition, Oid type)
{
	NullableDatum initial;
	Datum spelled = SysCacheGetAttr(
		AGGFNOID, definition, Anum_pg_aggregate_agginitval, &initial.isnull);
	Oid input;
	Oid parameter;

	getTypeInputInfo(type, &input, &parameter);
	initial.value =
		initial.isnull
			? 0
			: OidInputFunctionCall(input, TextDatumGetCString(spelled),
								   parameter, -1);
	return initial;
}

topk_accumulator *
topk_measure_accumulator(const topk_call *call)
{
	const Aggref *aggregate = call->aggregate;
	HeapTuple definition =
		SearchSysCache1(AGGFNOID, ObjectIdGetDatum(aggregate->aggfnoid));

	if (!HeapTupleIsValid(definition))
		elog(ERROR, "cache lookup failed for aggregate %u",
			 aggregate->aggfnoid);

	Form_pg_aggregate form = (Form_pg_aggregate) GETSTRUCT(definition);
	Node *node = stand_in_aggregate(call->states);
	bool sums_integers = form->aggtransfn == F_INT4_SUM && FLOAT8PASSBYVAL;
	measure *self = palloc(sizeof(*self));

	*self = (measure){{start, sums_integers ? add_integers : add, finish,
					   call->arguments, sizeof(NullableDatum)},
					  call->states,
					  call->scratch,
					  initial_state(definition, aggregate->aggtranstype)};
	get_typlenbyval(aggregate->aggtranstype, &self->length, &self->by_value);
	self->transition = prepare_call(form->aggtransfn, 2, node);
	self->final = prepare_call(DO_AGGSPLIT_SKIPFINAL(aggregate->aggsplit)
								   ? form->aggserialfn
								   : form->aggfinalfn,
							   1, node);
	ReleaseSysCache(definition);
	return &self->base;
}
