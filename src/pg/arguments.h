/* Arguments, checked and passed on the same way wherever they appear. */
#ifndef TOPK_PG_ARGUMENTS_H
#define TOPK_PG_ARGUMENTS_H

#include "fmgr.h"
#include "nodes/primnodes.h"

#include "sketch/builder.h"

/* What a call asks for: how to count, and how many keys to keep. */
typedef struct topk_shape
{
	topk_rule rule;
	uint32 capacity;
} topk_shape;

/*
 * These three raise an error for NULL and for a value out of range. The error
 * gives the hint, unless that is NULL.
 */
extern uint32 topk_capacity_for_epsilon(NullableDatum argument,
										topk_algorithm algorithm,
										const char *hint);
extern uint32 topk_capacity_argument(NullableDatum argument,
									 topk_algorithm algorithm,
									 const char *hint);

/* A whole number is an n. A fraction is an epsilon, for the given algorithm. */
extern topk_shape topk_shape_argument(NullableDatum n_or_epsilon,
									  topk_algorithm algorithm,
									  const char *hint);

/* The type of the value passed, even for a polymorphic parameter. */
extern Oid topk_argument_type(FunctionCallInfo fcinfo, int argument);

/* NULL for a call from C code, which comes with no expression. */
static inline Node *
topk_argument_expression(FunctionCallInfo fcinfo, int argument)
{
	Node *call = fcinfo->flinfo->fn_expr;

	return call && IsA(call, FuncExpr)
			   ? list_nth(((FuncExpr *) call)->args, argument)
			   : NULL;
}

extern uint32 topk_row_limit_argument(FunctionCallInfo fcinfo, int argument);

/* A NULL weight counts as 0, which skips the row. */
TOPK_INLINE uint64
topk_weight_of(NullableDatum weight)
{
	if (weight.isnull)
		return 0;
	if (unlikely(DatumGetInt64(weight.value) < 0))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("weight must not be negative"));
	return DatumGetInt64(weight.value);
}

/* 1 where the call has no such argument. */
TOPK_INLINE uint64
topk_weight_argument(FunctionCallInfo fcinfo, int argument)
{
	return PG_NARGS() > argument ? topk_weight_of(fcinfo->args[argument]) : 1;
}

/* Memory that lasts from call to call, and starts as zeros. */
static inline void *
topk_call_memory(FunctionCallInfo fcinfo, size_t bytes)
{
	FmgrInfo *function = fcinfo->flinfo;

	if (!function->fn_extra)
		function->fn_extra = MemoryContextAllocZero(function->fn_mcxt, bytes);
	return function->fn_extra;
}

/* Makes an argument the result, null or not. */
static inline Datum
topk_return_argument(FunctionCallInfo fcinfo, int argument)
{
	fcinfo->isnull = PG_ARGISNULL(argument);
	return PG_GETARG_DATUM(argument);
}

#endif
