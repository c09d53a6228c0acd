/*
 * Recognizing expressions that put times into buckets.
 *
 * Each has a "grid", which cuts local time into cells of equal length. While
 * the zone's offset stays the same, all times of a cell give the same result. A
 * bucket can be several cells, as a month is several days.
 */
#ifndef TOPK_SCAN_GRIDS_H
#define TOPK_SCAN_GRIDS_H

#include "nodes/execnodes.h"
#include "pgtime.h"
#include "utils/timestamp.h"

/* Grids hold from about the year 1 to 9999, where no function can overflow. */
constexpr int64 TOPK_FIRST_TIME = -730'000 * USECS_PER_DAY;
constexpr int64 TOPK_LAST_TIME = 2'920'000 * USECS_PER_DAY;

typedef struct topk_grid
{
	int64 length;
	Timestamp origin;
	int64 margin;	   /* at each end of a cell, where the result may differ */
	const pg_tz *zone; /* nullptr if times are taken as they are */
} topk_grid;

/* This one is true of any expression. */
#define TOPK_FINEST_GRID ((topk_grid) {.length = 1})

typedef struct topk_bucketing
{
	const Var *column;
	const FuncExpr *conversion; /* an AT TIME ZONE under the call, or nullptr */
	const FuncExpr *call;
	List *above; /* the expressions around the call, from the inside out */
} topk_bucketing;

/*
 * Returns nullptr unless all that varies in the expression is one bucketed
 * column.
 */
extern topk_bucketing *topk_bucketing_of(Node *expression);

/*
 * Evaluates the call's other arguments, and reads the session's zone. To raise
 * no error of its own, it must come after the expression's first evaluation.
 */
extern topk_grid topk_grid_of(const topk_bucketing *bucketing,
							  ExprContext *context);

/* The DTK_ code of a unit or a field, such as 'hour', or else -1. */
extern int topk_unit_named(Datum name);

static inline Timestamp
topk_cell_start(const topk_grid *grid, Timestamp local_time)
{
	int64 into_cell = (local_time - grid->origin) % grid->length;

	return local_time - into_cell - (into_cell < 0 ? grid->length : 0);
}

#endif
