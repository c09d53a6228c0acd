/* Finding a key argument's type, and matching it to a sketch's kind. */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "nodes/execnodes.h"
#include "nodes/nodeFuncs.h"
#include "utils/lsyscache.h"
#include "utils/typcache.h"

#include "pg/aggregates.h"
#include "pg/arguments.h"
#include "pg/keys/input.h"
#include "pg/keys/kinds.h"
#include "pg/keys/output.h"

static Oid
equality_of(Oid type)
{
	return lookup_type_cache(getBaseType(type), TYPECACHE_EQ_OPR)->eq_opr;
}

/*
 * PostgreSQL passes citext to a text parameter without being asked, though the
 * two differ in what is equal. A cast that the user wrote is taken as meant.
 */
static void
refuse_silent_cast(Node *key)
{
	RelabelType *cast = (RelabelType *) key;

	if (IsA(key, RelabelType) && cast->relabelformat == COERCE_IMPLICIT_CAST &&
		equality_of(exprType((Node *) cast->arg)) !=
			equality_of(cast->resulttype))
		topk_refuse_type(getBaseType(exprType((Node *) cast->arg)));
}

topk_codec *
topk_codec_for_expression(Node *key, Oid collation)
{
	refuse_silent_cast(key);
	return topk_codec_create(exprType(key), collation);
}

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
			refuse_silent_cast(linitial(call->args));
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
	const Const *ours = NULL;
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
		refuse_silent_cast(
			(Node *) linitial_node(TargetEntry, call->args)->expr);
	function->fn_extra = topk_codec_create(type, PG_GET_COLLATION());
	MemoryContextSwitchTo(previous);
	return function->fn_extra;
}

topk_key
topk_key_argument(FunctionCallInfo fcinfo, topk_key_input *input)
{
	if (!input->codec)
	{
		Node *call = fcinfo->flinfo->fn_expr;
		MemoryContext previous = MemoryContextSwitchTo(fcinfo->flinfo->fn_mcxt);

		if (call && IsA(call, FuncExpr))
			refuse_silent_cast(lsecond(((FuncExpr *) call)->args));
		input->codec = topk_codec_create(topk_argument_type(fcinfo, 1),
										 PG_GET_COLLATION());
		input->kind = topk_codec_kind(input->codec);
		MemoryContextSwitchTo(previous);
	}

	topk_key key = {topk_print_datum(input->codec, PG_GETARG_DATUM(1)),
					input->kind};

	/* Only a value tells what the fields of an anonymous row are. */
	if (input->codec->type == RECORDOID || input->codec->type == RECORDARRAYOID)
		key.kind = topk_codec_kind(input->codec);
	return key;
}

topk_reading
topk_choose_reading(topk_key key, topk_bytes sketch_kind)
{
	if (sketch_kind.length == 0 || topk_bytes_equal(key.kind, sketch_kind) ||
		topk_bytes_equal(sketch_kind, TOPK_MIXED_KIND))
		return TOPK_AS_GIVEN;
	if (key.kind.length == 0)
		return TOPK_AS_GIVEN_IF_HELD;

	/* Any key can be given by its bytes, as topk_list_bytes shows them. */
	if (topk_bytes_equal(key.kind, TOPK_BYTEA_KIND))
		return TOPK_AS_GIVEN;
	return topk_kind_converts(key.kind, sketch_kind) ? TOPK_REREAD
													 : TOPK_UNRELATED;
}

topk_reading
topk_require_reading(topk_key key, topk_bytes sketch_kind)
{
	topk_reading reading = topk_choose_reading(key, sketch_kind);

	if (reading == TOPK_UNRELATED)
		ereport(
			ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
			errmsg("cannot look for a key of type %s in a sketch of %s keys",
				   topk_copy_to_cstring(key.kind),
				   topk_copy_to_cstring(sketch_kind)),
			errhint("Cast the key to the type of the sketch's keys."));
	return reading;
}

topk_key
topk_reread_key(topk_key key, topk_bytes sketch_kind)
{
	char *text = topk_copy_to_cstring(topk_text_of_key(key.printed));

	return (topk_key){topk_read_as_kind(text, sketch_kind), sketch_kind};
}
