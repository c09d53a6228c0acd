/* Row estimates for the set-returning functions. */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "nodes/nodeFuncs.h"
#include "nodes/supportnodes.h"
#include "optimizer/optimizer.h"
#include "utils/lsyscache.h"

#include "pg/value/value.h"

/* Real streams put about this part of their weight on keys above a share. */
constexpr double WEIGHT_ON_FREQUENT_KEYS = 0.1;

/* It is n, a share, or the only sketch: the last one, but for a key's type. */
static Node *
deciding_argument(const FuncExpr *call)
{
	Oid *declared;
	int count;

	get_func_signature(call->funcid, &declared, &count);
	return list_nth(call->args,
					count - (declared[count - 1] == ANYELEMENTOID ? 2 : 1));
}

/* Returns -1 where it cannot tell. */
static double
rows_for(const Const *last)
{
	if (last->constisnull)
		return -1;
	if (last->consttype == INT4OID)
		return DatumGetInt32(last->constvalue);
	if (last->consttype != FLOAT8OID)
		return topk_value_header(last->constvalue).size;

	double share = DatumGetFloat8(last->constvalue);

	return share > 0 ? WEIGHT_ON_FREQUENT_KEYS / share : -1;
}

PG_FUNCTION_INFO_V1(topk_estimate_rows);
Datum
topk_estimate_rows(PG_FUNCTION_ARGS)
{
	SupportRequestRows *request = (SupportRequestRows *) PG_GETARG_POINTER(0);

	if (!IsA(request, SupportRequestRows) || !is_funcclause(request->node))
		PG_RETURN_POINTER(NULL);

	Node *last = deciding_argument((FuncExpr *) request->node);

	if (request->root)
		last = estimate_expression_value(request->root, last);

	double rows = IsA(last, Const) ? rows_for((Const *) last) : -1;

	if (rows < 0)
		PG_RETURN_POINTER(NULL);
	request->rows = clamp_row_est(Min(rows, TOPK_MAX_CAPACITY));
	PG_RETURN_POINTER(request);
}
