/* Finding the type of an aggregate's key. */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "nodes/execnodes.h"
#include "utils/lsyscache.h"

#include "pg/functions/aggregate_keys.h"
#include "pg/functions/arguments.h"
#include "pg/keys/casts.h"
#include "pg/planner/calls.h"

/* A window does not say which function is running, so we check all of ours. */
static void
refuse_silent_casts_in_window(WindowAggState *window, Oid transition)
{
	ListCell *cell;

	foreach (cell, window->funcs)
	{
		WindowFunc *call = lfirst_node(WindowFuncExprState, cell)->wfunc;

		if (call->winagg &&
			topk_support_of(call->winfnoid).transition == transition)
			topk_refuse_silent_cast(linitial(call->args));
	}
}

/*
 * Citus calls our transition function from an aggregate of its own, with no
 * expression. That aggregate's first argument is the OID of ours, and Citus has
 * checked that the values are of exactly the types that ours declares.
 */
static Oid
wrapped_key_type(const Aggref *wrapper, Oid transition)
{
	const Const *ours = nullptr;
	Oid *declared;
	int count;

	if (wrapper && wrapper->args)
		ours = (Const *) linitial_node(TargetEntry, wrapper->args)->expr;
	if (!ours || !IsA(ours, Const) || ours->consttype != OIDOID ||
		topk_support_of(DatumGetObjectId(ours->constvalue)).transition !=
			transition)
		ereport(ERROR, errcode(ERRCODE_INDETERMINATE_DATATYPE),
				errmsg("could not determine the type of the topk key"));
	get_func_signature(DatumGetObjectId(ours->constvalue), &declared, &count);
	return declared[0];
}

topk_codec *
topk_aggregate_codec(FunctionCallInfo fcinfo, MemoryContext state_context)
{
	FmgrInfo *function = fcinfo->flinfo;

	if (function->fn_expr && function->fn_extra)
		return function->fn_extra;

	/* A wrapper's FmgrInfo lasts for only one row. */
	Aggref *call = AggGetAggref(fcinfo);
	MemoryContext previous = MemoryContextSwitchTo(
		function->fn_expr ? function->fn_mcxt : state_context);
	Oid type = function->fn_expr ? topk_argument_type(fcinfo, 1)
								 : wrapped_key_type(call, function->fn_oid);

	if (IsA(fcinfo->context, WindowAggState))
		refuse_silent_casts_in_window((WindowAggState *) fcinfo->context,
									  function->fn_oid);
	else if (call && call->args)
		topk_refuse_silent_cast(
			(Node *) linitial_node(TargetEntry, call->args)->expr);
	function->fn_extra = topk_codec_create(type, PG_GET_COLLATION());
	MemoryContextSwitchTo(previous);
	return function->fn_extra;
}
