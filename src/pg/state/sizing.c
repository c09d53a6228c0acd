/* Checking n, epsilon and capacity. */
#include "postgres.h"

#include "utils/float.h"

#include "pg/state/sizing.h"

static int
any_hint(const char *hint)
{
	return hint ? errhint("%s", hint) : 0;
}

static Datum
required(NullableDatum argument, const char *name, const char *hint)
{
	if (argument.isnull)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("%s must not be null", name), any_hint(hint));
	return argument.value;
}

static bool
is_fraction(double number)
{
	return number > 0 && number < 1;
}

uint32
topk_capacity_for_epsilon(NullableDatum argument, topk_algorithm algorithm,
						  const char *hint)
{
	double epsilon = DatumGetFloat8(required(argument, "epsilon", hint));
	uint32 capacity = topk_capacity_for(algorithm, epsilon);
	topk_facts finest = {.algorithm = algorithm, .capacity = TOPK_MAX_CAPACITY};

	if (!is_fraction(epsilon))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("epsilon must be greater than 0 and less than 1"));
	if (capacity == 0)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("epsilon is too small"),
				errdetail("The smallest epsilon is %s.",
						  float8out_internal(topk_epsilon_of(&finest))),
				any_hint(hint));
	return capacity;
}

topk_shape
topk_shape_argument(NullableDatum n_or_epsilon, topk_algorithm algorithm,
					const char *hint)
{
	double number =
		DatumGetFloat8(required(n_or_epsilon, "n or epsilon", hint));

	if (is_fraction(number))
		return (topk_shape){
			topk_algorithm_rule(algorithm),
			topk_capacity_for_epsilon(n_or_epsilon, algorithm, hint)};
	if (!(number >= 1 && number <= TOPK_MAX_N && number == floor(number)))
		ereport(
			ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("n must be a whole number between 1 and %d", TOPK_MAX_N),
			errdetail("It is the length of the longest list that you will ask "
					  "for. A fraction below 1 is taken as an epsilon."),
			any_hint(hint));
	return (topk_shape){TOPK_RULE_FILTERED,
						(uint32) number * TOPK_SLOTS_PER_LISTED_KEY};
}

uint32
topk_capacity_argument(NullableDatum argument, topk_algorithm algorithm,
					   const char *hint)
{
	bool slots = algorithm == TOPK_SPACE_SAVING;
	int32 capacity =
		DatumGetInt32(required(argument, slots ? "slots" : "capacity", hint));

	if (!topk_capacity_valid(algorithm, capacity))
		ereport(
			ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			slots ? errmsg("slots must be between 1 and %d", TOPK_MAX_CAPACITY)
				  : errmsg("capacity must be a power of two between %d and %d",
						   TOPK_MIN_CAPACITY, TOPK_MAX_CAPACITY),
			any_hint(hint));
	return capacity;
}
