/* The functions that bucket times, and the grid of each. */
#include "postgres.h"

#include <math.h>

#include "catalog/pg_type.h"
#include "executor/executor.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "parser/scansup.h"
#include "utils/builtins.h"
#include "utils/datetime.h"
#include "utils/fmgroids.h"

#include "pg/scan/grids.h"
#include "pg/versions.h"

constexpr int64 UNIX_EPOCH =
	(UNIX_EPOCH_JDATE - POSTGRES_EPOCH_JDATE) * USECS_PER_DAY;

/* A grid is made only of lengths that cannot overflow. */
constexpr int64 LONGEST_CELL = 1000 * USECS_PER_DAY;

typedef enum family
{
	BY_DAY,
	BY_UNIT,
	BY_FIELD,
	BY_FORMAT,
	BY_STRIDE
} family;

static const struct bucketing_function
{
	Oid function;
	family family;
	int time_argument;
} functions[] = {
	{F_DATE_TIMESTAMP, BY_DAY, 0},
	{F_DATE_TIMESTAMPTZ, BY_DAY, 0},
	{F_DATE_TRUNC_TEXT_TIMESTAMP, BY_UNIT, 1},
	{F_DATE_TRUNC_TEXT_TIMESTAMPTZ, BY_UNIT, 1},
	{F_DATE_TRUNC_TEXT_TIMESTAMPTZ_TEXT, BY_UNIT, 1},
	{F_EXTRACT_TEXT_TIMESTAMP, BY_FIELD, 1},
	{F_EXTRACT_TEXT_TIMESTAMPTZ, BY_FIELD, 1},
	{F_DATE_PART_TEXT_TIMESTAMP, BY_FIELD, 1},
	{F_DATE_PART_TEXT_TIMESTAMPTZ, BY_FIELD, 1},
	{F_TO_CHAR_TIMESTAMP_TEXT, BY_FORMAT, 0},
	{F_TO_CHAR_TIMESTAMPTZ_TEXT, BY_FORMAT, 0},
	{F_DATE_BIN_INTERVAL_TIMESTAMP_TIMESTAMP, BY_STRIDE, 1},
	{F_DATE_BIN_INTERVAL_TIMESTAMPTZ_TIMESTAMPTZ, BY_STRIDE, 1},
};

static Oid
function_of(const void *expression)
{
	if (IsA(expression, FuncExpr))
		return ((const FuncExpr *) expression)->funcid;
	return IsA(expression, OpExpr) ? ((const OpExpr *) expression)->opfuncid
								   : InvalidOid;
}

static const struct bucketing_function *
look_up(const void *call)
{
	for (size_t i = 0; i < lengthof(functions); i++)
		if (functions[i].function == function_of(call) && IsA(call, FuncExpr))
			return &functions[i];
	return nullptr;
}

/* Only of expressions that always evaluate all of their arguments. */
static List *
arguments_of(Node *expression)
{
	if (IsA(expression, FuncExpr))
		return ((FuncExpr *) expression)->args;
	if (IsA(expression, OpExpr))
		return ((OpExpr *) expression)->args;
	if (IsA(expression, RelabelType))
		return list_make1(((RelabelType *) expression)->arg);
	return IsA(expression, CoerceViaIO)
			   ? list_make1(((CoerceViaIO *) expression)->arg)
			   : NIL;
}

static bool
varies(List *arguments, int argument)
{
	return contain_var_clause(list_nth(arguments, argument));
}

/* The way out from the expression's only column, or NIL if there is none. */
static List *
path_from_column(Node *expression)
{
	List *path = NIL;

	while (!IsA(expression, Var))
	{
		List *arguments = arguments_of(expression);
		int varying = 0;

		if (!IsA(expression, RelabelType))
			path = lcons(expression, path);
		for (int i = 0; i < list_length(arguments); i++)
			if (varies(arguments, i))
			{
				expression = list_nth(arguments, i);
				varying++;
			}
		if (varying != 1)
			return NIL;
	}
	return lcons(expression, path);
}

topk_bucketing *
topk_bucketing_of(Node *expression)
{
	List *path = path_from_column(expression);

	if (list_length(path) < 2)
		return nullptr;

	const FuncExpr *first = lsecond(path);
	bool converts = list_length(path) > 2 && IsA(first, FuncExpr) &&
					first->funcid == F_TIMEZONE_TEXT_TIMESTAMPTZ &&
					varies(first->args, 1);
	const FuncExpr *call = list_nth(path, converts ? 2 : 1);
	const struct bucketing_function *known = look_up(call);

	if (!known || !varies(call->args, known->time_argument))
		return nullptr;

	topk_bucketing *bucketing = palloc(sizeof(*bucketing));

	*bucketing = (topk_bucketing){linitial(path), converts ? first : nullptr,
								  call, list_copy_tail(path, converts ? 3 : 2)};
	return bucketing;
}

static char *
in_lower_case(Datum name)
{
	char *spelled = TextDatumGetCString(name);

	return downcase_identifier(spelled, (int) strlen(spelled), false, false);
}

int
topk_unit_named(Datum name)
{
	char *lowered = in_lower_case(name);
	int unit;
	int type = DecodeUnits(0, lowered, &unit);

	if (type == UNKNOWN_FIELD)
		type = DecodeSpecial(0, lowered, &unit);
	return type == UNITS || (type == RESERV && unit == DTK_EPOCH) ? unit : -1;
}

static int64
length_for_unit(int unit)
{
	switch (unit)
	{
		case DTK_MINUTE:
			return USECS_PER_MINUTE;
		case DTK_HOUR:
			return USECS_PER_HOUR;
		case DTK_DAY:
		case DTK_DOW:
		case DTK_ISODOW:
		case DTK_DOY:
		case DTK_WEEK:
		case DTK_MONTH:
		case DTK_QUARTER:
		case DTK_YEAR:
		case DTK_ISOYEAR:
			return USECS_PER_DAY;
		default:
			return 1;
	}
}

/* Every pattern for seconds and their fractions has one of these in it. */
static int64
length_for_format(const char *lowered)
{
	if (strstr(lowered, "ss") || strstr(lowered, "ms") ||
		strstr(lowered, "us") || strstr(lowered, "ff"))
		return 1;
	return strstr(lowered, "mi") ? USECS_PER_MINUTE : USECS_PER_HOUR;
}

/* Returns false if the argument is NULL. */
static bool
evaluate(Node *call, int argument, ExprContext *context, Datum *value)
{
	bool is_null;

	*value = ExecEvalExpr(
		ExecInitExpr(list_nth(arguments_of(call), argument), nullptr), context,
		&is_null);
	return !is_null;
}

static topk_grid
grid_of_stride(const Interval *stride, Timestamp origin)
{
	double length =
		(double) stride->day * USECS_PER_DAY + (double) stride->time;

	if (!(length >= 1 && length <= LONGEST_CELL) || origin < TOPK_FIRST_TIME ||
		origin > TOPK_LAST_TIME)
		return TOPK_FINEST_GRID;
	return (topk_grid){stride->day * USECS_PER_DAY + stride->time, origin};
}

/*
 * For floor(epoch / seconds). The division rounds, so each cell has a margin.
 */
static topk_grid
grid_of_epoch(List *above, ExprContext *context)
{
	if (list_length(above) < 2)
		return TOPK_FINEST_GRID;

	Oid division = function_of(linitial(above));
	Oid rounding = function_of(lsecond(above));
	bool is_numeric = division == F_NUMERIC_DIV && rounding == F_FLOOR_NUMERIC;
	Datum divisor;

	if (!(is_numeric ||
		  (division == F_FLOAT8DIV && rounding == F_FLOOR_FLOAT8)) ||
		varies(arguments_of(linitial(above)), 1) ||
		!evaluate(linitial(above), 1, context, &divisor))
		return TOPK_FINEST_GRID;

	double seconds = DatumGetFloat8(
		is_numeric ? DirectFunctionCall1(numeric_float8_no_overflow, divisor)
				   : divisor);

	if (!(seconds >= 1 && seconds * USECS_PER_SEC <= LONGEST_CELL) ||
		seconds != floor(seconds))
		return TOPK_FINEST_GRID;
	return (topk_grid){(int64) seconds * USECS_PER_SEC, UNIX_EPOCH,
					   USECS_PER_SEC};
}

/* The grid in the time that the call is given. */
static topk_grid
grid_of_call(const topk_bucketing *bucketing, ExprContext *context)
{
	Node *call = (Node *) bucketing->call;
	const struct bucketing_function *known = look_up(call);
	topk_grid grid = {USECS_PER_DAY};
	Datum how = 0;
	Datum origin;

	if (known->family != BY_DAY &&
		!evaluate(call, 1 - known->time_argument, context, &how))
		return TOPK_FINEST_GRID;
	if (known->family == BY_STRIDE)
		return evaluate(call, 2, context, &origin)
				   ? grid_of_stride(DatumGetIntervalP(how),
									DatumGetTimestamp(origin))
				   : TOPK_FINEST_GRID;
	if (known->family == BY_FIELD && topk_unit_named(how) == DTK_EPOCH)
		return grid_of_epoch(bucketing->above, context);
	if (known->family == BY_FORMAT)
		grid.length = length_for_format(in_lower_case(how));
	else if (known->family != BY_DAY)
		grid.length = length_for_unit(topk_unit_named(how));
	if (exprType(list_nth(bucketing->call->args, known->time_argument)) ==
		TIMESTAMPTZOID)
		grid.zone = session_timezone;
	return grid;
}

/* Returns nullptr for an abbreviation whose offset has changed over time. */
static const pg_tz *
zone_named(Datum name)
{
	int offset;
	pg_tz *zone;
	int type = DYNTZ;

	TOPK_DECODE_ABBREVIATION(in_lower_case(name), &type, &offset, &zone);
	if (type == TZ || type == DTZ)
		return pg_tzset_offset(-offset);
	return type == DYNTZ ? nullptr : pg_tzset(TextDatumGetCString(name));
}

topk_grid
topk_grid_of(const topk_bucketing *bucketing, ExprContext *context)
{
	topk_grid grid = grid_of_call(bucketing, context);
	const FuncExpr *conversion = bucketing->conversion;
	Datum name;

	if (!conversion &&
		bucketing->call->funcid != F_DATE_TRUNC_TEXT_TIMESTAMPTZ_TEXT)
		return grid;
	if (grid.length == 1 ||
		!evaluate((Node *) (conversion ? conversion : bucketing->call),
				  conversion ? 0 : 2, context, &name))
		return TOPK_FINEST_GRID;
	grid.zone = zone_named(name);
	return grid.zone ? grid : TOPK_FINEST_GRID;
}
