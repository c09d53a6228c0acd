/* The conditions for an exact top n, and what the statistics say of one. */
#include "postgres.h"

#include "catalog/pg_statistic.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/selfuncs.h"
#include "utils/typcache.h"

#include "pg/keys/codec.h"
#include "pg/planner/question.h"
#include "pg/scan/operands.h"
#include "pg/versions.h"

constexpr int USUAL_LIMIT = 10;
constexpr double USUAL_SHARE = 0.3;

/*
 * A table of up to this many groups stays in the cache, and is fast as it is.
 */
constexpr int FEW_GROUPS = 10000;

/* All of these see or remove groups before the limit does. */
bool
topk_may_ask_for_top_n(const Query *parse)
{
	return parse->limitCount && parse->groupClause && parse->sortClause &&
		   !parse->distinctClause && !parse->hasWindowFuncs &&
		   !parse->hasTargetSRFs;
}

static bool
is_sum(const Aggref *call)
{
	return call->aggfnoid == F_SUM_INT2 || call->aggfnoid == F_SUM_INT4 ||
		   call->aggfnoid == F_SUM_INT8;
}

/* Returns nullptr unless the first sort key is a count or sum, descending. */
static Aggref *
measure_of(const Query *parse)
{
	SortGroupClause *first = linitial(parse->sortClause);
	Aggref *call =
		(Aggref *) get_sortgroupclause_expr(first, parse->targetList);

	return IsA(call, Aggref) &&
				   (is_sum(call) || topk_role_of(call) == TOPK_COUNT) &&
				   !call->aggdistinct &&
				   first->sortop ==
					   lookup_type_cache(call->aggtype, TYPECACHE_GT_OPR)
						   ->gt_opr
			   ? call
			   : nullptr;
}

/* A row that fails the FILTER is like one whose value is NULL. */
static Expr *
value_of(const Aggref *call)
{
	Expr *value = call->args ? linitial_node(TargetEntry, call->args)->expr
							 : (Expr *) makeBoolConst(true, false);

	if (!call->aggfilter)
		return value;

	CaseWhen *when = makeNode(CaseWhen);
	CaseExpr *choice = makeNode(CaseExpr);

	when->expr = call->aggfilter;
	when->result = value;
	when->location = choice->location = -1;
	choice->casetype = exprType((Node *) value);
	choice->casecollid = exprCollation((Node *) value);
	choice->args = list_make1(when);
	choice->defresult =
		(Expr *) makeNullConst(choice->casetype, -1, choice->casecollid);
	return (Expr *) choice;
}

/* ORDER BY ... USING can give a key another equality than its type's own. */
static bool
takes_keys(const topk_query *query)
{
	ListCell *clause;
	ListCell *key;

	forboth (clause, TOPK_GROUP_CLAUSE(query->root), key, query->keys)
	{
		Oid type = exprType(lfirst(key));

		if (lfirst_node(SortGroupClause, clause)->eqop !=
				lookup_type_cache(type, TYPECACHE_EQ_OPR)->eq_opr ||
			!topk_is_key_type(type, exprCollation(lfirst(key))) ||
			!contain_var_clause(lfirst(key)))
			return false;
	}
	return query->keys != NIL;
}

static Expr *
key_of(List *keys)
{
	RowExpr *row = makeNode(RowExpr);

	row->args = keys;
	row->row_typeid = RECORDOID;
	row->row_format = COERCE_EXPLICIT_CALL;
	row->location = -1;
	return list_length(keys) == 1 ? linitial(keys) : (Expr *) row;
}

static List *
outputs_of(const topk_query *query, const Aggref *measure)
{
	List *outputs = NIL;
	ListCell *cell;

	foreach (cell, query->output->reltarget->exprs)
	{
		int key = list_length(query->keys) - 1;

		while (key >= 0 && !equal(lfirst(cell), list_nth(query->keys, key)))
			key--;
		if (key < 0 && !equal(lfirst(cell), measure))
			return NIL;
		outputs = lappend_int(outputs, key < 0 ? TOPK_OUTPUT_MEASURE : key);
	}
	return outputs;
}

bool
topk_find_question(const topk_query *query, topk_question *question)
{
	const Query *parse = query->root->parse;
	Aggref *measure = measure_of(parse);

	if (!measure || query->extra->havingQual || !takes_keys(query) ||
		contain_volatile_functions((Node *) query->output->reltarget->exprs) ||
		!topk_is_stable((Node *) list_make3(measure, parse->limitCount,
											parse->limitOffset)))
		return false;
	*question = (topk_question){
		key_of(query->keys),
		value_of(measure),
		(Expr *) parse->limitCount,
		(Expr *) parse->limitOffset,
		is_sum(measure),
		linitial_node(SortGroupClause, parse->sortClause)->nulls_first,
		outputs_of(query, measure)};
	return true;
}

static double
value_or(const Expr *expression, double if_null, double if_unknown)
{
	const Const *constant = (const Const *) expression;

	if (expression && !IsA(expression, Const))
		return if_unknown;
	return !constant || constant->constisnull
			   ? if_null
			   : (double) DatumGetInt64(constant->constvalue);
}

double
topk_expected_rows_wanted(const topk_question *question)
{
	return Max(value_or(question->limit, (double) PG_INT64_MAX, USUAL_LIMIT) +
				   value_or(question->offset, 0, 0),
			   1);
}

/* If no key stands out among a few, most of them may tie with the last. */
static double
share_by_statistics(const VariableStatData *column, double groups,
					double wanted)
{
	AttStatsSlot common;
	double share = 0;

	get_attstatsslot(&common, column->statsTuple, STATISTIC_KIND_MCV,
					 InvalidOid, ATTSTATSSLOT_NUMBERS);

	int known = (int) Min(wanted, common.nnumbers);
	bool stands_out = known > 0 && common.numbers[known - 1] * groups >= 2;

	for (int i = 0; i < known; i++)
		share += common.numbers[i];
	free_attstatsslot(&common);
	if (!stands_out && groups <= FEW_GROUPS)
		return 1;
	return Min(share + (wanted - known) / groups, 1);
}

double
topk_share_of_candidates(const topk_query *query, double wanted)
{
	VariableStatData column;
	EstimationInfo estimate;

	estimate_num_groups(query->root, query->keys, query->input->rows, nullptr,
						&estimate);

	double share =
		estimate.flags & SELFLAG_USED_DEFAULT
			? USUAL_SHARE
			: Min(USUAL_SHARE + USUAL_LIMIT * wanted / query->groups, 1);

	examine_variable(query->root, linitial(query->keys), 0, &column);
	if (list_length(query->keys) == 1 && HeapTupleIsValid(column.statsTuple))
		share = share_by_statistics(&column, query->groups, wanted);
	ReleaseVariableStats(column);
	return share;
}
