/* The aggregates of a page scan, and the two ways to give them rows. */
#ifndef TOPK_SCAN_COUNTERS_H
#define TOPK_SCAN_COUNTERS_H

#include "pg/planner/hook.h"
#include "pg/scan/operands.h"
#include "pg/state/state.h"

/* The places of an aggregate's expressions. Only the filter is always there. */
enum
{
	TOPK_FILTER,
	TOPK_KEY,
	TOPK_SIZING,
	TOPK_WEIGHT,
	TOPK_EXPRESSIONS
};

typedef struct topk_scan_counter
{
	topk_role role;
	bool partial; /* whether its result is a partial state */
	Oid collation;
	Expr *expressions[TOPK_EXPRESSIONS];
	ExprState *compiled[TOPK_EXPRESSIONS];
	MemoryContext context; /* of the codec and the state */
	topk_state *state;
	int64 rows; /* for count(*) */
} topk_scan_counter;

/* How to give a counter whole pages of one table. */
typedef struct topk_page_feed
{
	List *conditions;
	topk_operand operands[TOPK_EXPRESSIONS];
} topk_page_feed;

extern void topk_counter_init(topk_scan_counter *counter, const Aggref *call,
							  List *expressions, PlanState *node,
							  MemoryContext context);

/* Returns its result, and leaves the counter as it was at the start. */
extern NullableDatum topk_counter_finish(topk_scan_counter *counter);

/* The row is the scan tuple of the expression context. */
extern void topk_counter_add_row(topk_scan_counter *counter,
								 ExprContext *context);

/* Returns NULL if the counter's expressions need the executor. */
extern topk_page_feed *topk_plan_page_feed(const topk_scan_counter *counter,
										   topk_source *source);

extern void topk_counter_add_page(topk_scan_counter *counter,
								  topk_page_feed *feed, topk_source *source,
								  const topk_selection *rows);

#endif
