/* Functions that give one fact of a sketch. */
#include "postgres.h"

#include "utils/builtins.h"

#include "pg/value/value.h"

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
