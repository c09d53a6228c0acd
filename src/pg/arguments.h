/* Arguments, checked and passed on the same way wherever they appear. */
#ifndef TOPK_PG_ARGUMENTS_H
#define TOPK_PG_ARGUMENTS_H

#include "fmgr.h"

#include "sketch/model.h"

/* These two return a capacity, and refuse NULL. */
extern uint32 topk_epsilon_argument(FunctionCallInfo fcinfo, int argument,
									topk_algorithm algorithm);
extern uint32 topk_capacity_argument(FunctionCallInfo fcinfo, int argument,
									 topk_algorithm algorithm);

extern uint32 topk_row_limit_argument(FunctionCallInfo fcinfo, int argument);

/* 1 where the call has no such argument; 0, which skips the row, for NULL. */
TOPK_INLINE uint64
topk_weight_argument(FunctionCallInfo fcinfo, int argument)
{
	if (PG_NARGS() <= argument)
		return 1;
	if (PG_ARGISNULL(argument))
		return 0;
	if (unlikely(PG_GETARG_INT64(argument) < 0))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("weight must not be negative"));
	return PG_GETARG_INT64(argument);
}

/* Makes an argument the result, null or not. */
static inline Datum
topk_return_argument(FunctionCallInfo fcinfo, int argument)
{
	fcinfo->isnull = PG_ARGISNULL(argument);
	return PG_GETARG_DATUM(argument);
}

#endif
