/* Arguments, checked and passed on the same way wherever they appear. */
#ifndef TOPK_PG_ARGUMENTS_H
#define TOPK_PG_ARGUMENTS_H

#include "fmgr.h"
#include "nodes/primnodes.h"

#include "pg/state/state.h"
#include "pg/value/value.h"

/* The type of the value passed, even for a polymorphic parameter. */
extern Oid topk_argument_type(FunctionCallInfo fcinfo, int argument);

/* Returns nullptr for a call from C code, which has no expression. */
static inline Node *
topk_argument_expression(FunctionCallInfo fcinfo, int argument)
{
	Node *call = fcinfo->flinfo->fn_expr;

	return call && IsA(call, FuncExpr)
			   ? list_nth(((FuncExpr *) call)->args, argument)
			   : nullptr;
}

extern uint32 topk_row_limit_argument(FunctionCallInfo fcinfo, int argument);

/* The weight that a call's second argument, its key, is counted with. */
TOPK_INLINE uint64
topk_weight_argument(FunctionCallInfo fcinfo, int argument)
{
	return topk_row_weight(PG_ARGISNULL(1), PG_NARGS() > argument
												? fcinfo->args[argument]
												: TOPK_UNIT_WEIGHT);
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

/* Makes a frame that the core has written the result. */
static inline Datum
topk_return_sketch(FunctionCallInfo fcinfo, topk_bytes frame)
{
	return topk_make_value(frame, fcinfo->flinfo->fn_oid);
}

/* Makes an argument the result, null or not. */
static inline Datum
topk_return_argument(FunctionCallInfo fcinfo, int argument)
{
	fcinfo->isnull = PG_ARGISNULL(argument);
	return PG_GETARG_DATUM(argument);
}

#endif
