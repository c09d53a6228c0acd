/*
 * Comparing and hashing sketches as bytea would their frames. Indexes on old
 * and new values rest on that.
 */
#include "postgres.h"

#include "common/hashfn.h"
#include "utils/memutils.h"

#include "pg/value/value.h"

/* A sort or an index does not free what its comparisons allocate. */
static MemoryContext
enter_scratch(void)
{
	return MemoryContextSwitchTo(AllocSetContextCreate(
		CurrentMemoryContext, "topk comparison", ALLOCSET_DEFAULT_SIZES));
}

static void
leave_scratch(MemoryContext previous)
{
	MemoryContextDelete(MemoryContextSwitchTo(previous));
}

static int
compare(FunctionCallInfo fcinfo)
{
	MemoryContext previous = enter_scratch();
	int order = topk_value_order(PG_GETARG_DATUM(0), PG_GETARG_DATUM(1));

	leave_scratch(previous);
	return order;
}

#define COMPARISON(name, if_less, if_equal, if_greater)                        \
	PG_FUNCTION_INFO_V1(name);                                                 \
	Datum name(PG_FUNCTION_ARGS)                                               \
	{                                                                          \
		static const bool results[] = {if_less, if_equal, if_greater};         \
		int order = compare(fcinfo);                                           \
                                                                               \
		PG_RETURN_BOOL(results[(order >= 0) + (order > 0)]);                   \
	}                                                                          \
	extern int no_such_variable

COMPARISON(topk_eq, false, true, false);
COMPARISON(topk_ne, true, false, true);
COMPARISON(topk_lt, true, false, false);
COMPARISON(topk_le, true, true, false);
COMPARISON(topk_gt, false, false, true);
COMPARISON(topk_ge, false, true, true);

PG_FUNCTION_INFO_V1(topk_cmp);
Datum
topk_cmp(PG_FUNCTION_ARGS)
{
	PG_RETURN_INT32(compare(fcinfo));
}

/* Also topk_hash_extended, which has a seed. */
PG_FUNCTION_INFO_V1(topk_hash);
Datum
topk_hash(PG_FUNCTION_ARGS)
{
	MemoryContext previous = enter_scratch();
	topk_bytes frame = topk_value_bytes(PG_GETARG_DATUM(0));
	Datum hash = PG_NARGS() > 1
					 ? hash_any_extended(frame.data, (int) frame.length,
										 PG_GETARG_INT64(1))
					 : hash_any(frame.data, (int) frame.length);

	leave_scratch(previous);
	return hash;
}
