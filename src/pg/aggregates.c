/*
 * The three aggregates. They share one state and, but for the transition, all
 * of their support functions.
 *
 * A partial state travels as an unsorted, uncut frame with its keys printed.
 * So combining is a union, whatever the aggregate or the type of its keys.
 */
#include "postgres.h"

#include "pg/arguments.h"
#include "pg/value.h"
#include "sketch/builder.h"

/* Kept small, as there can be one for each of millions of groups. */
typedef struct aggregate_state
{
	topk_builder builder;
	double sizing; /* the epsilon or slots given; 0 in topk_union_agg */
	topk_key_type key_type;
	bool converts_text;
} aggregate_state;

_Static_assert(sizeof(aggregate_state) <= 128, "state outgrew its size class");

/* What deserialization hands to the combine function, within the same row. */
typedef struct partial_state
{
	double sizing;
	topk_view view;
} partial_state;

static aggregate_state *
state_argument(FunctionCallInfo fcinfo)
{
	return PG_ARGISNULL(0) ? NULL : (aggregate_state *) PG_GETARG_POINTER(0);
}

/* The sketch grows in the context that it starts in. */
static aggregate_state *
create_state(FunctionCallInfo fcinfo, topk_shape shape, double sizing,
			 topk_key_type type)
{
	MemoryContext context;

	if (!AggCheckCallContext(fcinfo, &context))
		elog(ERROR,
			 "topk aggregate support function called outside an aggregate");

	MemoryContext previous = MemoryContextSwitchTo(context);
	aggregate_state *state = palloc(sizeof(*state));

	topk_builder_init(&state->builder, shape.rule, shape.capacity,
					  topk_key_growth(type));
	state->sizing = sizing;
	state->key_type = type;
	state->converts_text = type == TOPK_KEY_TEXT && topk_text_is_converted();
	MemoryContextSwitchTo(previous);
	return state;
}

static void
refuse_changed_sizing(topk_algorithm algorithm)
{
	ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("%s must be the same for all rows of a group",
				   algorithm == TOPK_SPACE_SAVING ? "slots" : "epsilon"));
}

TOPK_INLINE double
sizing_argument(FunctionCallInfo fcinfo, topk_algorithm algorithm)
{
	return algorithm == TOPK_SPACE_SAVING ? PG_GETARG_INT32(2)
										  : PG_GETARG_FLOAT8(2);
}

/* For a group's first row, and for any row whose sizing differs. */
static aggregate_state *
start_counting(FunctionCallInfo fcinfo, topk_algorithm algorithm,
			   topk_key_type type)
{
	topk_shape shape =
		algorithm == TOPK_SPACE_SAVING
			? (topk_shape){TOPK_RULE_SPACE_SAVING,
						   topk_capacity_argument(fcinfo->args[2], algorithm)}
			: topk_shape_argument(fcinfo->args[2], algorithm);

	if (state_argument(fcinfo))
		refuse_changed_sizing(algorithm);
	topk_check_collation(fcinfo);

	return create_state(fcinfo, shape, sizing_argument(fcinfo, algorithm),
						type);
}

/* The transition: (state, key, epsilon or slots [, weight]). */
static pg_noinline Datum
count_any_row(FunctionCallInfo fcinfo, topk_algorithm algorithm,
			  topk_key_type type)
{
	aggregate_state *state = state_argument(fcinfo);
	uint64 weight = PG_ARGISNULL(1) ? 0 : topk_weight_argument(fcinfo, 3);

	if (weight == 0)
		return topk_return_argument(fcinfo, 0);
	if (!state || PG_ARGISNULL(2) ||
		sizing_argument(fcinfo, algorithm) != state->sizing)
		state = start_counting(fcinfo, algorithm, type);

	topk_bytes key = topk_key_counted(&PG_GETARG_DATUM(1), type);

	if (state->converts_text)
		key = topk_text_to_utf8(key);
	topk_check(topk_builder_add(&state->builder, key, weight));
	PG_RETURN_POINTER(state);
}

/* Its shortcut for a row that can go straight into the batch. */
TOPK_INLINE Datum
try_batch_first(FunctionCallInfo fcinfo, topk_algorithm algorithm,
				topk_key_type type)
{
	aggregate_state *state = (aggregate_state *) PG_GETARG_POINTER(0);
	int64 weight = 1;

	if (PG_NARGS() > 3)
		weight = PG_ARGISNULL(3) ? 0 : PG_GETARG_INT64(3);
	if (unlikely(PG_ARGISNULL(0) | PG_ARGISNULL(1) | PG_ARGISNULL(2)) ||
		unlikely(weight <= 0) ||
		unlikely(sizing_argument(fcinfo, algorithm) != state->sizing) ||
		unlikely(state->converts_text) ||
		unlikely(topk_key_is_toasted(PG_GETARG_DATUM(1), type)))
		return count_any_row(fcinfo, algorithm, type);

	topk_bytes key = topk_key_counted(&PG_GETARG_DATUM(1), type);

	/* A scan's next page tends to be in the next buffer. Elsewhere, no harm. */
	if (type != TOPK_KEY_BIGINT)
		__builtin_prefetch(key.data + BLCKSZ);
	if (unlikely(!topk_builder_try_add(&state->builder, key, weight)))
		return count_any_row(fcinfo, algorithm, type);
	PG_RETURN_POINTER(state);
}

TOPK_INLINE Datum
count_frequent_items(FunctionCallInfo fcinfo, topk_key_type type)
{
	return try_batch_first(fcinfo, TOPK_FREQUENT_ITEMS, type);
}
TOPK_KEYED_FUNCTIONS(topk_agg_step, count_frequent_items);

TOPK_INLINE Datum
count_space_saving(FunctionCallInfo fcinfo, topk_key_type type)
{
	return try_batch_first(fcinfo, TOPK_SPACE_SAVING, type);
}
TOPK_KEYED_FUNCTIONS(topk_space_saving_agg_step, count_space_saving);

static Datum
merge_into_state(FunctionCallInfo fcinfo, const topk_view *view, double sizing)
{
	aggregate_state *state = state_argument(fcinfo);
	const topk_facts *facts = &view->header.facts;

	if (!state)
		state = create_state(fcinfo,
							 (topk_shape){topk_algorithm_rule(facts->algorithm),
										  facts->capacity},
							 sizing, TOPK_KEY_BYTEA);
	if (sizing != state->sizing)
		refuse_changed_sizing(facts->algorithm);

	topk_facts own = topk_builder_facts(&state->builder);

	topk_check_about(topk_builder_merge(&state->builder, view), .facts = &own,
					 .other_facts = facts);
	PG_RETURN_POINTER(state);
}

PG_FUNCTION_INFO_V1(topk_union_agg_step);
Datum
topk_union_agg_step(PG_FUNCTION_ARGS)
{
	if (PG_ARGISNULL(1))
		return topk_return_argument(fcinfo, 0);

	/* Detoasted in the per-row context, so that memory stays flat. */
	topk_view view = topk_value_view(PG_GETARG_DATUM(1));

	return merge_into_state(fcinfo, &view, 0);
}

PG_FUNCTION_INFO_V1(topk_state_combine);
Datum
topk_state_combine(PG_FUNCTION_ARGS)
{
	if (PG_ARGISNULL(1))
		return topk_return_argument(fcinfo, 0);

	const partial_state *partial = (partial_state *) PG_GETARG_POINTER(1);

	return merge_into_state(fcinfo, &partial->view, partial->sizing);
}

PG_FUNCTION_INFO_V1(topk_state_final);
Datum
topk_state_final(PG_FUNCTION_ARGS)
{
	aggregate_state *state = state_argument(fcinfo);
	topk_key_map printer = {topk_print_key, &state->key_type};
	topk_bytes frame;

	topk_check(topk_builder_finish(&state->builder, &printer, &frame));
	PG_RETURN_DATUM(topk_result_datum(frame));
}

PG_FUNCTION_INFO_V1(topk_state_serialize);
Datum
topk_state_serialize(PG_FUNCTION_ARGS)
{
	aggregate_state *state = state_argument(fcinfo);
	topk_key_map printer = {topk_print_key, &state->key_type};
	topk_bytes sizing = {(uint8 *) &state->sizing, sizeof(state->sizing)};
	topk_bytes partial;

	topk_check(topk_builder_finish_partial(&state->builder, &printer, sizing,
										   &partial));
	PG_RETURN_DATUM(topk_result_datum(partial));
}

PG_FUNCTION_INFO_V1(topk_state_deserialize);
Datum
topk_state_deserialize(PG_FUNCTION_ARGS)
{
	topk_bytes serialized = topk_varlena_bytes(PG_GETARG_DATUM(0));
	partial_state *partial = palloc(sizeof(*partial));
	size_t prefix = Min(sizeof(partial->sizing), serialized.length);

	memcpy(&partial->sizing, serialized.data, prefix);
	topk_check(topk_view_open(
		&partial->view,
		(topk_bytes){serialized.data + prefix, serialized.length - prefix}));
	PG_RETURN_POINTER(partial);
}
