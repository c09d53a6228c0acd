/*
 * Estimating the number of buckets of time.
 *
 * The planner expects date_trunc('hour', at) to have as many values as `at`
 * has, which is one for each row. So it sorts the whole table instead of
 * hashing a few groups. We estimate the buckets from the column's histogram.
 */
#include "postgres.h"

#include <math.h>

#include "catalog/pg_statistic.h"
#include "catalog/pg_type.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "utils/datetime.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/selfuncs.h"

#include "pg/planner/query.h"
#include "pg/scan/grids.h"

/* In days. A unit that is missing here gets the planner's own estimate. */
static const struct
{
	int unit;
	double days;
} unit_lengths[] = {
	{DTK_MINUTE, 1.0 / (HOURS_PER_DAY * MINS_PER_HOUR)},
	{DTK_HOUR, 1.0 / HOURS_PER_DAY},
	{DTK_DAY, 1},
	{DTK_WEEK, 7},
	{DTK_MONTH, DAYS_PER_MONTH},
	{DTK_QUARTER, 3 * DAYS_PER_MONTH},
	{DTK_YEAR, DAYS_PER_YEAR},
};

static double
days_in_unit(Datum name)
{
	int unit = topk_unit_named(name);

	for (size_t i = 0; i < lengthof(unit_lengths); i++)
		if (unit_lengths[i].unit == unit)
			return unit_lengths[i].days;
	return 0;
}

static double
days_in_interval(Datum interval)
{
	return DatumGetIntervalP(interval)->day +
		   (double) DatumGetIntervalP(interval)->time / USECS_PER_DAY;
}

/*
 * Measures a call's first argument, or returns 0 if that is not a constant.
 * Evaluating it now could raise an error that no row would.
 */
static double
days_in_argument(const FuncExpr *call, double (*days_in)(Datum))
{
	const Const *first = linitial(call->args);

	return IsA(first, Const) && !first->constisnull ? days_in(first->constvalue)
													: 0;
}

/* The length of the buckets that a call makes, in days, or else 0. */
static double
days_in_bucket(const FuncExpr *call)
{
	switch (call->funcid)
	{
		case F_DATE_TIMESTAMP:
		case F_DATE_TIMESTAMPTZ:
			return 1;
		case F_DATE_TRUNC_TEXT_TIMESTAMP:
		case F_DATE_TRUNC_TEXT_TIMESTAMPTZ:
		case F_DATE_TRUNC_TEXT_TIMESTAMPTZ_TEXT:
		case F_EXTRACT_TEXT_TIMESTAMP:
		case F_EXTRACT_TEXT_TIMESTAMPTZ:
		case F_DATE_PART_TEXT_TIMESTAMP:
		case F_DATE_PART_TEXT_TIMESTAMPTZ:
			return days_in_argument(call, days_in_unit);
		case F_DATE_BIN_INTERVAL_TIMESTAMP_TIMESTAMP:
		case F_DATE_BIN_INTERVAL_TIMESTAMPTZ_TIMESTAMPTZ:
			return days_in_argument(call, days_in_interval);
		default:
			return 0;
	}
}

/*
 * Each step of the histogram has the same share of the rows, and cannot have
 * more buckets than rows. That keeps a stray date from inflating the estimate.
 */
static double
buckets_in_histogram(const AttStatsSlot *bounds, double days, double rows)
{
	double buckets = 1;

	for (int i = 1; i < bounds->nvalues; i++)
	{
		double span = (double) DatumGetTimestamp(bounds->values[i]) -
					  (double) DatumGetTimestamp(bounds->values[i - 1]);

		buckets +=
			Min(span / USECS_PER_DAY / days, rows / (bounds->nvalues - 1));
	}
	return ceil(buckets);
}

double
topk_estimate_buckets(PlannerInfo *root, Node *expression)
{
	double days =
		IsA(expression, FuncExpr) ? days_in_bucket((FuncExpr *) expression) : 0;
	List *columns = pull_var_clause(expression, PVC_RECURSE_PLACEHOLDERS);
	VariableStatData column;
	AttStatsSlot bounds;
	double buckets = 0;

	if (days <= 0 || list_length(columns) != 1)
		return 0;
	examine_variable(root, linitial(columns), 0, &column);

	Oid type = getBaseType(column.atttype);

	if ((type == TIMESTAMPOID || type == TIMESTAMPTZOID) && column.rel &&
		HeapTupleIsValid(column.statsTuple) &&
		get_attstatsslot(&bounds, column.statsTuple, STATISTIC_KIND_HISTOGRAM,
						 InvalidOid, ATTSTATSSLOT_VALUES))
	{
		buckets = buckets_in_histogram(&bounds, days, column.rel->tuples);
		free_attstatsslot(&bounds);
	}
	ReleaseVariableStats(column);
	return buckets;
}
