/* Functions that make one sketch: from nothing, or from one or two others. */
#include "postgres.h"

#include "catalog/pg_type.h"

#include "pg/arguments.h"
#include "pg/keys/input.h"
#include "pg/value.h"
#include "sketch/operations.h"

static Datum
unused_sketch(topk_algorithm algorithm, uint32 capacity)
{
	return topk_result_datum(topk_sketch_unused(algorithm, capacity));
}

/* One overload passes the size as an integer, and another as a float8. */
static topk_shape
shape_argument(FunctionCallInfo fcinfo, int argument, topk_algorithm algorithm)
{
	NullableDatum size = fcinfo->args[argument];

	if (topk_argument_type(fcinfo, argument) == INT4OID)
		size.value = Float8GetDatum(DatumGetInt32(size.value));
	return topk_shape_argument(size, algorithm);
}

PG_FUNCTION_INFO_V1(topk_empty);
Datum
topk_empty(PG_FUNCTION_ARGS)
{
	topk_shape shape = shape_argument(fcinfo, 0, TOPK_FREQUENT_ITEMS);

	return unused_sketch(topk_rule_algorithm(shape.rule), shape.capacity);
}

PG_FUNCTION_INFO_V1(topk_with_capacity);
Datum
topk_with_capacity(PG_FUNCTION_ARGS)
{
	return unused_sketch(
		TOPK_FREQUENT_ITEMS,
		topk_capacity_argument(fcinfo->args[0], TOPK_FREQUENT_ITEMS));
}

PG_FUNCTION_INFO_V1(topk_space_saving_empty);
Datum
topk_space_saving_empty(PG_FUNCTION_ARGS)
{
	return unused_sketch(
		TOPK_SPACE_SAVING,
		topk_capacity_argument(fcinfo->args[0], TOPK_SPACE_SAVING));
}

PG_FUNCTION_INFO_V1(topk_sizing);
Datum
topk_sizing(PG_FUNCTION_ARGS)
{
	PG_RETURN_INT32(
		topk_capacity_for_epsilon(fcinfo->args[0], TOPK_FREQUENT_ITEMS));
}

static topk_bytes
frame_argument(FunctionCallInfo fcinfo, int argument)
{
	return topk_varlena_bytes(PG_GETARG_DATUM(argument));
}

PG_FUNCTION_INFO_V1(topk_union);
Datum
topk_union(PG_FUNCTION_ARGS)
{
	if (PG_ARGISNULL(0) || PG_ARGISNULL(1))
		return topk_return_argument(fcinfo, PG_ARGISNULL(0) ? 1 : 0);

	topk_bytes result;
	topk_status status = topk_sketch_union(frame_argument(fcinfo, 0),
										   frame_argument(fcinfo, 1), &result);

	if (topk_failed(status))
	{
		topk_facts a = topk_value_header(PG_GETARG_DATUM(0)).facts;
		topk_facts b = topk_value_header(PG_GETARG_DATUM(1)).facts;

		topk_check_about(status, .facts = &a, .other_facts = &b);
	}
	return topk_result_datum(result);
}

/* The key argument, as this sketch would hold it. */
static topk_key
key_for_sketch(FunctionCallInfo fcinfo, topk_bytes frame,
			   topk_reading (*choose)(topk_key key, topk_bytes sketch_kind))
{
	topk_key key = topk_key_argument(
		fcinfo, topk_call_memory(fcinfo, sizeof(topk_key_input)));
	topk_view view;
	topk_range bounds;

	topk_check(topk_view_open(&view, frame));

	topk_reading reading = choose(key, view.kind);

	if (reading == TOPK_AS_GIVEN_IF_HELD)
	{
		topk_check(topk_view_bounds(view, key.printed, &bounds));
		reading = topk_is_held(bounds) ? TOPK_AS_GIVEN : TOPK_REREAD;
	}
	return reading == TOPK_REREAD ? topk_reread_key(key, view.kind) : key;
}

/* A key of an unrelated type is taken, as a union would take it. */
PG_FUNCTION_INFO_V1(topk_add);
Datum
topk_add(PG_FUNCTION_ARGS)
{
	if (PG_ARGISNULL(0))
		ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
				errmsg("cannot add a key to a null sketch"),
				errhint("Start from topk_empty, as in coalesce(sketch, "
						"topk_empty(100))."));

	uint64 weight = PG_ARGISNULL(1) ? 0 : topk_weight_argument(fcinfo, 2);

	if (weight == 0)
		return topk_return_argument(fcinfo, 0);

	topk_bytes frame = frame_argument(fcinfo, 0);
	topk_key key = key_for_sketch(fcinfo, frame, topk_choose_reading);
	topk_bytes result;

	topk_check(topk_sketch_add(frame, key.printed, key.kind, weight, &result));
	return topk_result_datum(result);
}

PG_FUNCTION_INFO_V1(topk_forget);
Datum
topk_forget(PG_FUNCTION_ARGS)
{
	if (PG_ARGISNULL(0) || PG_ARGISNULL(1))
		return topk_return_argument(fcinfo, 0);

	topk_bytes frame = frame_argument(fcinfo, 0);
	topk_key key = key_for_sketch(fcinfo, frame, topk_require_reading);
	topk_bytes result;

	topk_check(topk_sketch_forget(frame, key.printed, &result));
	return topk_result_datum(result);
}

PG_FUNCTION_INFO_V1(topk_resize);
Datum
topk_resize(PG_FUNCTION_ARGS)
{
	if (PG_ARGISNULL(0))
		PG_RETURN_NULL();

	topk_facts facts = topk_value_header(PG_GETARG_DATUM(0)).facts;
	topk_shape shape = shape_argument(fcinfo, 1, facts.algorithm);
	topk_bytes result;

	topk_check_about(topk_sketch_resize(frame_argument(fcinfo, 0),
										topk_rule_algorithm(shape.rule),
										shape.capacity, &result),
					 .facts = &facts);
	return topk_result_datum(result);
}

PG_FUNCTION_INFO_V1(topk_scale);
Datum
topk_scale(PG_FUNCTION_ARGS)
{
	int64 factor = PG_GETARG_INT64(1);
	topk_bytes result;

	if (factor < 0)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("factor must not be negative"),
				errhint("Use topk_changes to take one sketch from another."));
	topk_check(topk_sketch_scale(frame_argument(fcinfo, 0), factor, &result));
	return topk_result_datum(result);
}
