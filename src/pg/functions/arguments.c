/* The arguments that several functions have in common. */
#include "postgres.h"

#include "utils/lsyscache.h"

#include "pg/functions/arguments.h"

Oid
topk_argument_type(FunctionCallInfo fcinfo, int argument)
{
	Oid type = get_fn_expr_argtype(fcinfo->flinfo, argument);
	Oid *declared;
	int count;

	if (OidIsValid(type))
		return type;

	/* A call from C code comes with no expression. */
	get_func_signature(fcinfo->flinfo->fn_oid, &declared, &count);
	return declared[argument];
}

uint32
topk_row_limit_argument(FunctionCallInfo fcinfo, int argument)
{
	if (PG_GETARG_INT32(argument) < 0)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("number of keys must not be negative"));
	return PG_GETARG_INT32(argument);
}
