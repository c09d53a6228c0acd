/*
 * In doubles, 0.29 * 100 is below 29, and a total past 2^53 loses its last
 * digits. Either would put a key on the wrong side of a threshold. So a share
 * is taken as the decimal that it prints as, and multiplied exactly.
 */
#include "postgres.h"

#include <float.h>

#include "common/shortest_dec.h"
#include "utils/builtins.h"
#include "utils/numeric.h"

#include "pg/functions/share.h"

static uint64
floor_of_product(double share, uint64 total)
{
	Datum decimal = DirectFunctionCall3(
		numeric_in, CStringGetDatum(double_to_shortest_decimal(share)),
		ObjectIdGetDatum(InvalidOid), Int32GetDatum(-1));
	Datum product = DirectFunctionCall2(
		numeric_mul, decimal, NumericGetDatum(int64_to_numeric((int64) total)));

	return DatumGetInt64(DirectFunctionCall1(
		numeric_int8, DirectFunctionCall1(numeric_floor, product)));
}

/* The store rounds to a double even where the processor keeps more bits. */
static double
quotient(uint64 part, uint64 whole)
{
	volatile double rounded = (double) part / (double) whole;

	return rounded;
}

static bool
is_short_decimal(double share)
{
	return strtod(psprintf("%.*g", DBL_DIG, share), nullptr) == share;
}

uint64
topk_share_threshold(double share, const topk_facts *facts)
{
	if (!(share >= 0 && share <= 1))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("share must be between 0 and 1"));

	uint64 threshold = floor_of_product(share, facts->total);

	/* A quotient such as 1/3 prints as a little less than was meant. */
	if (!is_short_decimal(share) &&
		quotient(threshold + 1, facts->total) == share)
		threshold++;
	if (threshold >= facts->error)
		return threshold;

	/* The share that the message names must itself be accepted. */
	double smallest =
		Min(quotient(facts->error, facts->total), topk_epsilon_of(facts));

	if (share < smallest)
		ereport(
			ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("share must be at least %s for this sketch",
				   double_to_shortest_decimal(smallest)),
			errdetail("A key with a smaller share could be missing from it."),
			errhint(
				"Build sketches with an epsilon no larger than the share."));
	return facts->error;
}
