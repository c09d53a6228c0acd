/* Looking aggregates up in the catalog. */
#include "postgres.h"

#include "access/htup_details.h"
#include "access/transam.h"
#include "catalog/pg_aggregate.h"
#include "catalog/pg_type.h"
#include "optimizer/optimizer.h"
#include "parser/parse_coerce.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"

#include "pg/planner/calls.h"

static topk_aggregate_code ours;

void
topk_know_aggregates(topk_aggregate_code code)
{
	ours = code;
}

topk_support
topk_support_of(Oid aggregate)
{
	HeapTuple tuple = SearchSysCache1(AGGFNOID, ObjectIdGetDatum(aggregate));

	if (!HeapTupleIsValid(tuple))
		elog(ERROR, "cache lookup failed for aggregate %u", aggregate);

	Form_pg_aggregate form = (Form_pg_aggregate) GETSTRUCT(tuple);
	topk_support support = {form->aggtransfn, form->aggfinalfn};

	ReleaseSysCache(tuple);
	return support;
}

static PGFunction
code_of(Oid function)
{
	FmgrInfo info;

	if (!OidIsValid(function))
		return nullptr;
	fmgr_info(function, &info);
	return info.fn_addr;
}

static topk_role
role_of_transition(PGFunction transition)
{
	if (transition == ours.step)
		return TOPK_AGG;
	if (transition == ours.space_saving_step)
		return TOPK_SPACE_SAVING_AGG;
	if (transition == ours.union_step)
		return TOPK_UNION_AGG;
	return TOPK_OTHER_AGGREGATE;
}

/* The states of these do not grow with the rows, as that of array_agg does. */
static bool
is_measure(const Aggref *call)
{
	Oid *declared;
	int count;

	get_func_signature(call->aggfnoid, &declared, &count);
	if (count != 1 || call->aggkind != AGGKIND_NORMAL)
		return false;

	TYPCATEGORY category = TypeCategory(declared[0]);

	return category == TYPCATEGORY_NUMERIC ||
		   category == TYPCATEGORY_DATETIME ||
		   category == TYPCATEGORY_TIMESPAN || category == TYPCATEGORY_BOOLEAN;
}

topk_role
topk_role_of(const Aggref *call)
{
	if (call->aggfnoid == F_COUNT_ || call->aggfnoid == F_COUNT_ANY)
		return TOPK_COUNT;
	if (call->aggfnoid < FirstNormalObjectId)
		return is_measure(call) ? TOPK_MEASURE : TOPK_OTHER_AGGREGATE;
	if (call->aggtranstype != INTERNALOID)
		return TOPK_OTHER_AGGREGATE;

	topk_support support = topk_support_of(call->aggfnoid);
	topk_role role = role_of_transition(code_of(support.transition));

	return topk_is_ours(role) && code_of(support.final) == ours.final
			   ? role
			   : TOPK_OTHER_AGGREGATE;
}

List *
topk_find_calls(Node *expression)
{
	Bitmapset *found = nullptr;
	List *calls = NIL;
	ListCell *cell;

	foreach (cell, pull_var_clause(expression, PVC_INCLUDE_AGGREGATES |
												   PVC_RECURSE_WINDOWFUNCS |
												   PVC_INCLUDE_PLACEHOLDERS))
	{
		Aggref *call = lfirst(cell);

		if (!IsA(call, Aggref) || bms_is_member(call->aggno, found))
			continue;
		found = bms_add_member(found, call->aggno);
		calls = lappend(calls, call);
	}
	return calls;
}

bool
topk_uses_our_aggregates(const PlannerInfo *root)
{
	ListCell *cell;

	foreach (cell, root->aggtransinfos)
	{
		const AggTransInfo *transition = lfirst(cell);

		if (transition->transfn_oid >= FirstNormalObjectId &&
			transition->aggtranstype == INTERNALOID &&
			topk_is_ours(role_of_transition(code_of(transition->transfn_oid))))
			return true;
	}
	return false;
}
