/* Functions that give many keys, as rows or as an array. */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "funcapi.h"
#include "miscadmin.h"
#include "utils/array.h"
#include "utils/tuplestore.h"

#include "pg/arguments.h"
#include "pg/share.h"
#include "pg/value.h"
#include "sketch/changes.h"

#define MOST_COLUMNS 4

typedef Datum (*key_output)(topk_bytes key);

/*
 * InitMaterializedSRF() would do, but version 14 lacks it. All the callers
 * have OUT parameters, so the executor already knows their row type.
 */
static ReturnSetInfo *
begin_rows(FunctionCallInfo fcinfo)
{
	ReturnSetInfo *rows = (ReturnSetInfo *) fcinfo->resultinfo;

	if (!rows || !IsA(rows, ReturnSetInfo) || !rows->expectedDesc ||
		!(rows->allowedModes & SFRM_Materialize))
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("set-valued function called in context that cannot "
					   "accept a set"));

	MemoryContext previous =
		MemoryContextSwitchTo(rows->econtext->ecxt_per_query_memory);

	rows->returnMode = SFRM_Materialize;
	rows->setDesc = CreateTupleDescCopy(rows->expectedDesc);
	rows->setResult = tuplestore_begin_heap(
		(rows->allowedModes & SFRM_Materialize_Random) != 0, false, work_mem);
	MemoryContextSwitchTo(previous);
	return rows;
}

/* The first value is a key, which this frees. */
static void
put_row(ReturnSetInfo *rows, Datum *values)
{
	bool nulls[MOST_COLUMNS] = {false};

	CHECK_FOR_INTERRUPTS();
	tuplestore_putvalues(rows->setResult, rows->setDesc, values, nulls);
	pfree(DatumGetPointer(values[0]));
}

/* A row is guaranteed if its lower bound is at least `proof`. */
static Datum
return_entries(FunctionCallInfo fcinfo, const topk_draft *draft, uint32 count,
			   uint64 proof, key_output output)
{
	ReturnSetInfo *rows = begin_rows(fcinfo);

	for (uint32 i = 0; i < count; i++)
	{
		topk_range range = topk_range_of(&draft->facts, &draft->entries[i]);

		put_row(rows, (Datum[]){output(draft->entries[i].key),
								Int64GetDatum(range.upper),
								Int64GetDatum(range.lower),
								BoolGetDatum(range.lower >= proof)});
	}
	return (Datum) 0;
}

static Datum
list_heaviest(FunctionCallInfo fcinfo, key_output output)
{
	uint32 limit =
		PG_NARGS() > 1 ? topk_row_limit_argument(fcinfo, 1) : PG_INT32_MAX;
	topk_draft draft = topk_value_first_entries(PG_GETARG_DATUM(0), limit + 1);

	return return_entries(fcinfo, &draft, Min(draft.size, limit),
						  topk_draft_upper_bound_after(&draft, limit), output);
}

PG_FUNCTION_INFO_V1(topk_list);
Datum
topk_list(PG_FUNCTION_ARGS)
{
	return list_heaviest(fcinfo, topk_key_as_text);
}

PG_FUNCTION_INFO_V1(topk_list_bytes);
Datum
topk_list_bytes(PG_FUNCTION_ARGS)
{
	return list_heaviest(fcinfo, topk_copy_to_varlena);
}

PG_FUNCTION_INFO_V1(topk_keys);
Datum
topk_keys(PG_FUNCTION_ARGS)
{
	uint32 limit = topk_row_limit_argument(fcinfo, 1);
	topk_draft draft = topk_value_first_entries(PG_GETARG_DATUM(0), limit);
	Datum *keys = palloc(draft.size * sizeof(Datum));

	for (uint32 i = 0; i < draft.size; i++)
	{
		keys[i] = topk_key_as_text(draft.entries[i].key);
		topk_pace(i);
	}
	PG_RETURN_ARRAYTYPE_P(construct_array(keys, (int) draft.size, TEXTOID, -1,
										  false, TYPALIGN_INT));
}

PG_FUNCTION_INFO_V1(topk_frequent);
Datum
topk_frequent(PG_FUNCTION_ARGS)
{
	topk_facts facts = topk_value_header(PG_GETARG_DATUM(0)).facts;
	uint64 threshold = topk_share_threshold(PG_GETARG_FLOAT8(1), &facts);
	uint64 least_excess = threshold - facts.error + 1;

	/* The excesses sum to at most the total, which limits how many qualify. */
	topk_draft draft = topk_value_first_entries(
		PG_GETARG_DATUM(0), Min(facts.total / least_excess, PG_UINT32_MAX));
	uint32 count = 0;

	while (count < draft.size && draft.entries[count].excess >= least_excess)
		count++;
	return return_entries(fcinfo, &draft, count, threshold + 1,
						  topk_key_as_text);
}

PG_FUNCTION_INFO_V1(topk_changes);
Datum
topk_changes(PG_FUNCTION_ARGS)
{
	size_t count = topk_row_limit_argument(fcinfo, 2);
	topk_view before = topk_value_view(PG_GETARG_DATUM(0));
	topk_view after = topk_value_view(PG_GETARG_DATUM(1));

	count = Min(count, (size_t) before.remaining + after.remaining);

	topk_change *changes = topk_host_allocate(count * sizeof(*changes));

	topk_check(topk_compare(before, after, changes, &count));

	ReturnSetInfo *rows = begin_rows(fcinfo);

	for (size_t i = 0; i < count; i++)
		put_row(rows, (Datum[]){topk_key_as_text(changes[i].key),
								Int64GetDatum(changes[i].min),
								Int64GetDatum(changes[i].max)});
	return (Datum) 0;
}
