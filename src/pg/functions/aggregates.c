/* The support functions of the aggregates. */
#include "postgres.h"

#include "pg/errors.h"
#include "pg/functions/aggregate_keys.h"
#include "pg/functions/aggregates.h"
#include "pg/functions/arguments.h"
#include "pg/state/state.h"

TOPK_INLINE topk_state *
state_argument(FunctionCallInfo fcinfo)
{
	return PG_ARGISNULL(0) ? nullptr : (topk_state *) PG_GETARG_POINTER(0);
}

static MemoryContext
state_context(FunctionCallInfo fcinfo)
{
	MemoryContext context;

	if (!AggCheckCallContext(fcinfo, &context))
		elog(ERROR,
			 "topk aggregate support function called outside an aggregate");
	return context;
}

TOPK_INLINE bool
has_same_sizing(FunctionCallInfo fcinfo, const topk_state *state, bool is_slots)
{
	return PG_NARGS() == 2 || topk_has_sizing(state, fcinfo->args[2], is_slots);
}

/* For a group's first row. A row whose sizing differs gets its error here. */
static topk_state *
start_counting(FunctionCallInfo fcinfo, bool is_slots)
{
	NullableDatum sizing =
		PG_NARGS() > 2 ? fcinfo->args[2] : TOPK_DEFAULT_SIZING;
	MemoryContext context = state_context(fcinfo);
	topk_codec *codec = topk_aggregate_codec(fcinfo, context);
	MemoryContext previous = MemoryContextSwitchTo(context);
	topk_state *state =
		topk_state_for_row(state_argument(fcinfo), sizing, is_slots, codec);

	state->account = topk_open_account(fcinfo);
	MemoryContextSwitchTo(previous);
	return state;
}

[[gnu::noinline]] static Datum
count_any_row(FunctionCallInfo fcinfo, bool is_slots)
{
	topk_state *state = state_argument(fcinfo);
	uint64 weight = topk_weight_argument(fcinfo, 3);

	if (weight == 0)
		return topk_return_argument(fcinfo, 0);
	if (!state || !has_same_sizing(fcinfo, state, is_slots))
		state = start_counting(fcinfo, is_slots);
	topk_state_add(state, PG_GETARG_DATUM(1), weight);
	PG_RETURN_POINTER(state);
}

/* Most rows can go straight into the builder's batch, with no call at all. */
TOPK_INLINE Datum
count_usual_row(FunctionCallInfo fcinfo, bool is_slots)
{
	topk_state *state = (topk_state *) PG_GETARG_POINTER(0);
	int64 weight = 1;
	topk_word word;

	if (PG_NARGS() > 3)
		weight = PG_ARGISNULL(3) ? 0 : PG_GETARG_INT64(3);
	if (unlikely(PG_ARGISNULL(0) | PG_ARGISNULL(1)) || unlikely(weight <= 0) ||
		unlikely(!has_same_sizing(fcinfo, state, is_slots)) ||
		unlikely(!topk_key_is_at_hand(state->codec, PG_GETARG_DATUM(1))))
		return count_any_row(fcinfo, is_slots);

	topk_bytes key = topk_counted_key(state->codec, PG_GETARG_DATUM(1), &word);

	/*
	 * If the key lies in a heap page, the next page tends to be in the next
	 * buffer. This saves up to 7% of a query, and a wrong guess does no harm.
	 */
	__builtin_prefetch(key.data + BLCKSZ);
	if (unlikely(!topk_builder_try_add(&state->builder, key, weight)))
		topk_state_add_slowly(state, key, weight);
	PG_RETURN_POINTER(state);
}

PG_FUNCTION_INFO_V1(topk_step);
Datum
topk_step(PG_FUNCTION_ARGS)
{
	return count_usual_row(fcinfo, false);
}

PG_FUNCTION_INFO_V1(topk_space_saving_step);
Datum
topk_space_saving_step(PG_FUNCTION_ARGS)
{
	return count_usual_row(fcinfo, true);
}

static Datum
merge_into_state(FunctionCallInfo fcinfo, const topk_partial *partial)
{
	topk_state *state = state_argument(fcinfo);

	if (!state)
	{
		MemoryContext previous = MemoryContextSwitchTo(state_context(fcinfo));

		state = topk_state_for_partial(partial);
		MemoryContextSwitchTo(previous);
		state->account = topk_open_account(fcinfo);
	}
	topk_state_merge(state, partial);
	PG_RETURN_POINTER(state);
}

PG_FUNCTION_INFO_V1(topk_union_agg_step);
Datum
topk_union_agg_step(PG_FUNCTION_ARGS)
{
	if (PG_ARGISNULL(1))
		return topk_return_argument(fcinfo, 0);

	/* Unpacked in the per-row context, so that memory stays flat. */
	return merge_into_state(
		fcinfo, &(topk_partial){0, topk_value_view(PG_GETARG_DATUM(1))});
}

PG_FUNCTION_INFO_V1(topk_state_combine);
Datum
topk_state_combine(PG_FUNCTION_ARGS)
{
	if (PG_ARGISNULL(1))
		return topk_return_argument(fcinfo, 0);
	return merge_into_state(fcinfo, (topk_partial *) PG_GETARG_POINTER(1));
}

PG_FUNCTION_INFO_V1(topk_state_final);
Datum
topk_state_final(PG_FUNCTION_ARGS)
{
	return topk_return_sketch(fcinfo,
							  topk_state_to_frame(state_argument(fcinfo)));
}

PG_FUNCTION_INFO_V1(topk_state_serialize);
Datum
topk_state_serialize(PG_FUNCTION_ARGS)
{
	return topk_state_to_partial(state_argument(fcinfo));
}

PG_FUNCTION_INFO_V1(topk_state_deserialize);
Datum
topk_state_deserialize(PG_FUNCTION_ARGS)
{
	topk_partial *partial = palloc(sizeof(*partial));

	*partial = topk_read_partial(PG_GETARG_DATUM(0));
	PG_RETURN_POINTER(partial);
}
