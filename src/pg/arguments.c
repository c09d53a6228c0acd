/* Checking epsilon, capacity and n. */
#include "postgres.h"

#include "utils/float.h"

#include "pg/arguments.h"

static void
require_not_null(FunctionCallInfo fcinfo, int argument, const char *name)
{
	if (PG_ARGISNULL(argument))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("%s must not be null", name));
}

uint32
topk_epsilon_argument(FunctionCallInfo fcinfo, int argument,
					  topk_algorithm algorithm)
{
	require_not_null(fcinfo, argument, "epsilon");

	double epsilon = PG_GETARG_FLOAT8(argument);
	uint32 capacity = topk_capacity_for(algorithm, epsilon);
	topk_facts finest = {.algorithm = algorithm, .capacity = TOPK_MAX_CAPACITY};

	if (!(epsilon > 0 && epsilon < 1))
		ereport(
			ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("epsilon must be greater than 0 and less than 1"),
			epsilon >= 1 && epsilon <= TOPK_MAX_CAPACITY &&
					AggCheckCallContext(fcinfo, NULL)
				? errhint("Epsilon is the error as a share of the total, such "
						  "as 0.001. For the top %.0f, pass %.0f to topk_list.",
						  epsilon, epsilon)
				: 0);
	if (capacity == 0)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("epsilon is too small"),
				errdetail("The smallest epsilon is %s.",
						  float8out_internal(topk_epsilon_of(&finest))));
	return capacity;
}

uint32
topk_capacity_argument(FunctionCallInfo fcinfo, int argument,
					   topk_algorithm algorithm)
{
	bool slots = algorithm == TOPK_SPACE_SAVING;

	require_not_null(fcinfo, argument, slots ? "slots" : "capacity");
	if (!topk_capacity_valid(algorithm, PG_GETARG_INT32(argument)))
		ereport(
			ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			slots ? errmsg("slots must be between 1 and %d", TOPK_MAX_CAPACITY)
				  : errmsg("capacity must be a power of two between %d and %d",
						   TOPK_MIN_CAPACITY, TOPK_MAX_CAPACITY));
	return PG_GETARG_INT32(argument);
}

uint32
topk_row_limit_argument(FunctionCallInfo fcinfo, int argument)
{
	if (PG_GETARG_INT32(argument) < 0)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("number of keys must not be negative"));
	return PG_GETARG_INT32(argument);
}
