/* Functions that give the count of one key. */
#include "postgres.h"

#include "access/htup_details.h"
#include "funcapi.h"

#include "pg/functions/arguments.h"
#include "pg/functions/key_arguments.h"
#include "pg/value/repeats.h"
#include "pg/value/value.h"

/* What a call keeps for the next one. */
typedef struct lookup_call
{
	topk_key_input input;
	topk_repeats sketches;
	TupleDesc row_type;
} lookup_call;

static topk_range
look_up(FunctionCallInfo fcinfo, lookup_call *call)
{
	topk_key key = topk_key_argument(fcinfo, &call->input);
	Node *sketch = topk_argument_expression(fcinfo, 0);
	topk_search *indexed = topk_search_if_repeated(
		&call->sketches, PG_GETARG_DATUM(0), sketch && IsA(sketch, Const),
		fcinfo->flinfo->fn_mcxt);

	if (indexed)
		return topk_find_key(&key, indexed, &call->input.reader);
	return topk_find_key(&key,
						 &(topk_search){topk_value_view(PG_GETARG_DATUM(0))},
						 &call->input.reader);
}

PG_FUNCTION_INFO_V1(topk_count);
Datum
topk_count(PG_FUNCTION_ARGS)
{
	topk_range bounds =
		look_up(fcinfo, topk_call_memory(fcinfo, sizeof(lookup_call)));

	PG_RETURN_INT64(topk_is_held(bounds) ? bounds.upper : 0);
}

static TupleDesc
result_row_type(FunctionCallInfo fcinfo)
{
	MemoryContext previous = MemoryContextSwitchTo(fcinfo->flinfo->fn_mcxt);
	TupleDesc row_type;

	if (get_call_result_type(fcinfo, nullptr, &row_type) != TYPEFUNC_COMPOSITE)
		elog(ERROR, "return type must be a row type");
	row_type = BlessTupleDesc(row_type);
	MemoryContextSwitchTo(previous);
	return row_type;
}

PG_FUNCTION_INFO_V1(topk_bounds);
Datum
topk_bounds(PG_FUNCTION_ARGS)
{
	lookup_call *call = topk_call_memory(fcinfo, sizeof(*call));
	topk_range bounds = look_up(fcinfo, call);
	Datum values[] = {Int64GetDatum(bounds.lower), Int64GetDatum(bounds.upper)};
	bool nulls[lengthof(values)] = {false};

	if (!call->row_type)
		call->row_type = result_row_type(fcinfo);
	return HeapTupleGetDatum(heap_form_tuple(call->row_type, values, nulls));
}
