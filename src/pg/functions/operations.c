/* Functions that make one sketch: from nothing, or from one or two others. */
#include "postgres.h"

#include "catalog/pg_type.h"

#include "pg/functions/arguments.h"
#include "pg/functions/key_arguments.h"
#include "pg/keys/spellings.h"
#include "pg/value/value.h"
#include "sketch/operations.h"

static Datum
unused_sketch(FunctionCallInfo fcinfo, topk_algorithm algorithm,
			  uint32 capacity)
{
	return topk_return_sketch(fcinfo, topk_sketch_unused(algorithm, capacity));
}

/* One overload passes the size as an integer, and another as a float8. */
static topk_shape
shape_argument(FunctionCallInfo fcinfo, int argument, topk_algorithm algorithm)
{
	NullableDatum size = fcinfo->args[argument];

	if (topk_argument_type(fcinfo, argument) == INT4OID)
		size.value = Float8GetDatum(DatumGetInt32(size.value));
	return topk_shape_argument(size, algorithm, nullptr);
}

PG_FUNCTION_INFO_V1(topk_empty);
Datum
topk_empty(PG_FUNCTION_ARGS)
{
	topk_shape shape = shape_argument(fcinfo, 0, TOPK_FREQUENT_ITEMS);

	return unused_sketch(fcinfo, topk_rule_algorithm(shape.rule),
						 shape.capacity);
}

PG_FUNCTION_INFO_V1(topk_with_capacity);
Datum
topk_with_capacity(PG_FUNCTION_ARGS)
{
	return unused_sketch(
		fcinfo, TOPK_FREQUENT_ITEMS,
		topk_capacity_argument(fcinfo->args[0], TOPK_FREQUENT_ITEMS, nullptr));
}

PG_FUNCTION_INFO_V1(topk_space_saving_empty);
Datum
topk_space_saving_empty(PG_FUNCTION_ARGS)
{
	return unused_sketch(
		fcinfo, TOPK_SPACE_SAVING,
		topk_capacity_argument(fcinfo->args[0], TOPK_SPACE_SAVING, nullptr));
}

PG_FUNCTION_INFO_V1(topk_sizing);
Datum
topk_sizing(PG_FUNCTION_ARGS)
{
	PG_RETURN_INT32(topk_capacity_for_epsilon(fcinfo->args[0],
											  TOPK_FREQUENT_ITEMS, nullptr));
}

PG_FUNCTION_INFO_V1(topk_union);
Datum
topk_union(PG_FUNCTION_ARGS)
{
	if (PG_ARGISNULL(0) || PG_ARGISNULL(1))
		return topk_return_argument(fcinfo, PG_ARGISNULL(0) ? 1 : 0);

	topk_view a = topk_value_view(PG_GETARG_DATUM(0));
	topk_view b = topk_value_view(PG_GETARG_DATUM(1));
	topk_bytes result;

	topk_check_both_spellings(&a, &b);
	topk_check_about(topk_sketch_union(&a, &b, &result),
					 .facts = &a.header.facts, .other_facts = &b.header.facts);
	return topk_return_sketch(fcinfo, result);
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

	uint64 weight = topk_weight_argument(fcinfo, 2);

	if (weight == 0)
		return topk_return_argument(fcinfo, 0);

	topk_key_input *input = topk_call_memory(fcinfo, sizeof(*input));
	topk_search sketch = {topk_value_view(PG_GETARG_DATUM(0))};
	topk_key key = topk_key_to_add(topk_key_argument(fcinfo, input), &sketch,
								   &input->reader);
	topk_bytes result;

	topk_check(
		topk_sketch_add(&sketch.view, key.printed, key.kind, weight, &result));
	return topk_return_sketch(fcinfo, result);
}

PG_FUNCTION_INFO_V1(topk_resize);
Datum
topk_resize(PG_FUNCTION_ARGS)
{
	if (PG_ARGISNULL(0))
		PG_RETURN_NULL();

	topk_view view = topk_value_view(PG_GETARG_DATUM(0));
	topk_shape shape = shape_argument(fcinfo, 1, view.header.facts.algorithm);
	topk_bytes result;

	topk_check_about(topk_sketch_resize(&view, topk_rule_algorithm(shape.rule),
										shape.capacity, &result),
					 .facts = &view.header.facts);
	return topk_return_sketch(fcinfo, result);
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

	topk_view view = topk_value_view(PG_GETARG_DATUM(0));

	topk_check(topk_sketch_scale(&view, factor, &result));
	return topk_return_sketch(fcinfo, result);
}
