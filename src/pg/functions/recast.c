/*
 * A step of the update to 1.2.0.
 *
 * The cast from topk to bytea used to need no function. A view, an index or a
 * constraint that was made with it holds a mere relabelling, which would now
 * show packed bytes. So we put a call into each such stored expression. Its
 * value stays the same, so no index has to be built again. Nothing is parsed or
 * run, which matters since the script runs as a superuser.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/table.h"
#include "catalog/indexing.h"
#include "catalog/pg_attrdef.h"
#include "catalog/pg_constraint.h"
#include "catalog/pg_index.h"
#include "catalog/pg_partitioned_table.h"
#include "catalog/pg_policy.h"
#include "catalog/pg_proc.h"
#include "catalog/pg_rewrite.h"
#include "catalog/pg_statistic_ext.h"
#include "catalog/pg_trigger.h"
#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "utils/builtins.h"
#include "utils/inval.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/rel.h"

#include "pg/versions.h"

static const Oid catalogs[] = {AttrDefaultRelationId, ConstraintRelationId,
							   IndexRelationId,		  PartitionedRelationId,
							   PolicyRelationId,	  ProcedureRelationId,
							   RewriteRelationId,	  StatisticExtRelationId,
							   TriggerRelationId,	  TypeRelationId};

typedef struct recasting
{
	Oid function;
	Oid type;
	bool has_changed;
} recasting;

static bool
hides_cast(const recasting *cast, Expr *argument, Oid result_type)
{
	return getBaseType(result_type) == BYTEAOID &&
		   getBaseType(exprType((Node *) argument)) == cast->type;
}

static Expr *
call_cast(recasting *cast, Expr *argument, CoercionForm format)
{
	cast->has_changed = true;
	return (Expr *) makeFuncExpr(cast->function, BYTEAOID, list_make1(argument),
								 InvalidOid, InvalidOid, format);
}

static bool
recast_tree(Node *node, void *context)
{
	recasting *cast = context;
	RelabelType *relabel = (RelabelType *) node;
	CoerceToDomain *to_domain = (CoerceToDomain *) node;

	if (!node)
		return false;
	if (IsA(node, Query))
		return query_tree_walker(
			(Query *) node, TOPK_TREE_CALLBACK(bool, recast_tree), context, 0);
	if (IsA(node, RelabelType) &&
		hides_cast(cast, relabel->arg, relabel->resulttype))
	{
		relabel->arg = call_cast(cast, relabel->arg, relabel->relabelformat);
		relabel->relabelformat = COERCE_IMPLICIT_CAST;
	}
	if (IsA(node, CoerceToDomain) &&
		hides_cast(cast, to_domain->arg, to_domain->resulttype))
		to_domain->arg = call_cast(cast, to_domain->arg, COERCE_IMPLICIT_CAST);
	return expression_tree_walker(node, TOPK_TREE_CALLBACK(bool, recast_tree),
								  context);
}

static Datum
recast_expression(recasting *cast, Datum stored)
{
	char *spelled = TextDatumGetCString(stored);

	if (!strstr(spelled, "{RELABELTYPE") && !strstr(spelled, "{COERCETODOMAIN"))
		return stored;

	Node *tree = stringToNode(spelled);

	recast_tree(tree, cast);
	return CStringGetTextDatum(nodeToString(tree));
}

static void
recast_row(recasting *cast, Relation catalog, HeapTuple row)
{
	TupleDesc columns = RelationGetDescr(catalog);
	Datum *values = palloc(columns->natts * sizeof(*values));
	bool *nulls = palloc(columns->natts * sizeof(*nulls));

	cast->has_changed = false;
	heap_deform_tuple(row, columns, values, nulls);
	for (int i = 0; i < columns->natts; i++)
		if (TupleDescAttr(columns, i)->atttypid == PG_NODE_TREEOID && !nulls[i])
			values[i] = recast_expression(cast, values[i]);
	if (cast->has_changed)
		CatalogTupleUpdate(catalog, &row->t_self,
						   heap_form_tuple(columns, values, nulls));
}

/* Takes the cast's new function. */
PG_FUNCTION_INFO_V1(topk_recast);
Datum
topk_recast(PG_FUNCTION_ARGS)
{
	MemoryContext scratch = AllocSetContextCreate(
		CurrentMemoryContext, "topk recasting", ALLOCSET_DEFAULT_SIZES);
	Oid *arguments;
	int count;

	get_func_signature(PG_GETARG_OID(0), &arguments, &count);

	recasting cast = {PG_GETARG_OID(0), arguments[0]};

	for (size_t i = 0; i < lengthof(catalogs); i++)
	{
		Relation catalog = table_open(catalogs[i], RowExclusiveLock);
		SysScanDesc scan =
			systable_beginscan(catalog, InvalidOid, false, nullptr, 0, nullptr);

		for (HeapTuple row; HeapTupleIsValid(row = systable_getnext(scan));
			 MemoryContextReset(scratch))
		{
			MemoryContext previous = MemoryContextSwitchTo(scratch);

			CHECK_FOR_INTERRUPTS();
			recast_row(&cast, catalog, row);
			MemoryContextSwitchTo(previous);
		}
		systable_endscan(scan);
		table_close(catalog, NoLock);
	}
	CacheInvalidateRelcacheAll();
	PG_RETURN_VOID();
}
