/* Telling what the aggregates of a query are. */
#ifndef TOPK_PLANNER_CALLS_H
#define TOPK_PLANNER_CALLS_H

#include "fmgr.h"
#include "nodes/pathnodes.h"

#include "pg/scan/role.h"

/*
 * We know our aggregates by the C functions that they run. A name would prove
 * nothing, since anyone can create an aggregate called topk_agg.
 */
typedef struct topk_aggregate_code
{
	PGFunction step;
	PGFunction space_saving_step;
	PGFunction union_step;
	PGFunction final;
} topk_aggregate_code;

extern void topk_know_aggregates(topk_aggregate_code code);

/* The functions that make up an aggregate. It may have no final function. */
typedef struct topk_support
{
	Oid transition;
	Oid final;
} topk_support;

extern topk_support topk_support_of(Oid aggregate);

extern topk_role topk_role_of(const Aggref *call);

/* Every query with an aggregate pays for this, so it reads no expression. */
extern bool topk_uses_our_aggregates(const PlannerInfo *root);

/* The distinct Aggrefs in an expression. */
extern List *topk_find_calls(Node *expression);

#endif
