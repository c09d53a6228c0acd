/* Functions that give the count of one key. */
#include "postgres.h"

#include "access/htup_details.h"
#include "funcapi.h"

#include "pg/arguments.h"
#include "pg/keys/input.h"
#include "pg/repeats.h"
#include "pg/value.h"

/* What a call keeps for the next one. */
typedef struct lookup_call
{
	topk_key_input input;
	topk_repeats sketches;
	TupleDesc row_type;
} lookup_call;

/* Searches the index, or if there is none, scans the view. */
static topk_range
bounds_of(const topk_index *index, const topk_view *view, topk_key key)
{
	topk_range bounds;

	if (index)
		return topk_index_bounds(index, key.printed);
	topk_check(topk_view_bounds(*view, key.printed, &bounds));
	return bounds;
}

static topk_range
look_up(FunctionCallInfo fcinfo, lookup_call *call)
{
	topk_key key = topk_key_argument(fcinfo, &call->input);
	topk_view view;
	const topk_index *index =
		topk_index_if_repeated(&call->sketches, PG_GETARG_DATUM(0),
							   fcinfo->flinfo->fn_mcxt, &view.kind);

	if (!index)
		view = topk_value_view(PG_GETARG_DATUM(0));

	topk_reading reading = topk_require_reading(key, view.kind);

	if (reading != TOPK_REREAD)
	{
		topk_range bounds = bounds_of(index, &view, key);

		if (reading == TOPK_AS_GIVEN || topk_is_held(bounds))
			return bounds;
	}
	return bounds_of(index, &view, topk_reread_key(key, view.kind));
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

	if (get_call_result_type(fcinfo, NULL, &row_type) != TYPEFUNC_COMPOSITE)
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
