/* Functions that give one fact of a sketch, or of one key in it. */
#include "postgres.h"

#include "access/htup_details.h"
#include "funcapi.h"
#include "utils/builtins.h"

#include "pg/value.h"

static topk_facts
facts_argument(FunctionCallInfo fcinfo)
{
	return topk_value_header(PG_GETARG_DATUM(0)).facts;
}

PG_FUNCTION_INFO_V1(topk_total);
Datum
topk_total(PG_FUNCTION_ARGS)
{
	PG_RETURN_INT64(facts_argument(fcinfo).total);
}

PG_FUNCTION_INFO_V1(topk_error);
Datum
topk_error(PG_FUNCTION_ARGS)
{
	PG_RETURN_INT64(facts_argument(fcinfo).error);
}

PG_FUNCTION_INFO_V1(topk_epsilon);
Datum
topk_epsilon(PG_FUNCTION_ARGS)
{
	topk_facts facts = facts_argument(fcinfo);

	PG_RETURN_FLOAT8(topk_epsilon_of(&facts));
}

PG_FUNCTION_INFO_V1(topk_capacity);
Datum
topk_capacity(PG_FUNCTION_ARGS)
{
	PG_RETURN_INT32(facts_argument(fcinfo).capacity);
}

PG_FUNCTION_INFO_V1(topk_size);
Datum
topk_size(PG_FUNCTION_ARGS)
{
	PG_RETURN_INT32(topk_value_header(PG_GETARG_DATUM(0)).size);
}

/* The SQL name is the core's name for the enum. */
PG_FUNCTION_INFO_V1(topk_algorithm_of);
Datum
topk_algorithm_of(PG_FUNCTION_ARGS)
{
	PG_RETURN_TEXT_P(
		cstring_to_text(topk_algorithm_name(facts_argument(fcinfo).algorithm)));
}

static topk_range
look_up(FunctionCallInfo fcinfo, topk_key_type type)
{
	topk_bytes key = topk_key_argument(fcinfo, 1, type);
	topk_range bounds;

	topk_check(
		topk_view_bounds(topk_value_view(PG_GETARG_DATUM(0)), key, &bounds));
	return bounds;
}

static Datum
count_of_key(FunctionCallInfo fcinfo, topk_key_type type)
{
	topk_range bounds = look_up(fcinfo, type);

	/* A held key has been seen, so its lower bound is above 0. */
	PG_RETURN_INT64(bounds.lower > 0 ? bounds.upper : 0);
}
TOPK_KEYED_FUNCTIONS(topk_count, count_of_key);

/* Kept between calls, since finding it costs more than a small lookup. */
static TupleDesc
result_row_type(FunctionCallInfo fcinfo)
{
	if (!fcinfo->flinfo->fn_extra)
	{
		MemoryContext previous = MemoryContextSwitchTo(fcinfo->flinfo->fn_mcxt);
		TupleDesc row_type;

		if (get_call_result_type(fcinfo, NULL, &row_type) != TYPEFUNC_COMPOSITE)
			elog(ERROR, "return type must be a row type");
		fcinfo->flinfo->fn_extra = BlessTupleDesc(row_type);
		MemoryContextSwitchTo(previous);
	}
	return fcinfo->flinfo->fn_extra;
}

static Datum
bounds_of_key(FunctionCallInfo fcinfo, topk_key_type type)
{
	topk_range bounds = look_up(fcinfo, type);
	Datum values[] = {Int64GetDatum(bounds.lower), Int64GetDatum(bounds.upper)};
	bool nulls[lengthof(values)] = {false};

	return HeapTupleGetDatum(
		heap_form_tuple(result_row_type(fcinfo), values, nulls));
}
TOPK_KEYED_FUNCTIONS(topk_bounds, bounds_of_key);
