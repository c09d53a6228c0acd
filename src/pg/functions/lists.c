/*
 * Functions that give many keys, as rows or as an array.
 *
 * Each has a typed form, with one more argument whose type the keys are to
 * take. That argument is NULL as a rule, so the typed forms cannot be strict.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "funcapi.h"
#include "miscadmin.h"
#include "utils/array.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/tuplestore.h"

#include "pg/functions/arguments.h"
#include "pg/functions/share.h"
#include "pg/keys/output.h"
#include "pg/keys/spellings.h"
#include "pg/value/value.h"
#include "sketch/changes.h"

constexpr int MOST_COLUMNS = 4;

/* A set of rows that each start with a key. */
typedef struct keyed_rows
{
	ReturnSetInfo *set;
	topk_key_output output;
	MemoryContext scratch;
	uint32 count;
} keyed_rows;

/*
 * InitMaterializedSRF() would do, but version 14 lacks it. All the callers
 * have OUT parameters, so the executor already knows their row type.
 */
static void
begin_rows(FunctionCallInfo fcinfo, keyed_rows *rows)
{
	ReturnSetInfo *set = (ReturnSetInfo *) fcinfo->resultinfo;

	if (!set || !IsA(set, ReturnSetInfo) || !set->expectedDesc ||
		!(set->allowedModes & SFRM_Materialize))
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("set-valued function called in context that cannot "
					   "accept a set"));

	MemoryContext previous =
		MemoryContextSwitchTo(set->econtext->ecxt_per_query_memory);

	set->returnMode = SFRM_Materialize;
	set->setDesc = CreateTupleDescCopy(set->expectedDesc);
	set->setResult = tuplestore_begin_heap(
		(set->allowedModes & SFRM_Materialize_Random) != 0, false, work_mem);
	MemoryContextSwitchTo(previous);
	*rows = (keyed_rows){
		.set = set,
		.scratch = AllocSetContextCreate(CurrentMemoryContext, "topk rows",
										 ALLOCSET_DEFAULT_SIZES)};
	topk_begin_output(&rows->output, TupleDescAttr(set->setDesc, 0)->atttypid);
}

/* Fills in the first value from the key. */
static void
put_row(keyed_rows *rows, topk_bytes key, Datum *values)
{
	MemoryContext previous = MemoryContextSwitchTo(rows->scratch);
	bool nulls[MOST_COLUMNS] = {false};

	CHECK_FOR_INTERRUPTS();
	values[0] = topk_output_key(&rows->output, key);
	MemoryContextSwitchTo(previous);
	tuplestore_putvalues(rows->set->setResult, rows->set->setDesc, values,
						 nulls);
	if (++rows->count % 64 == 0)
		MemoryContextReset(rows->scratch);
}

static void
put_entry(keyed_rows *rows, const topk_facts *facts, const topk_entry *entry,
		  bool guaranteed)
{
	topk_range range = topk_range_of(facts, entry);

	put_row(rows, entry->key,
			(Datum[]){0, Int64GetDatum(range.upper), Int64GetDatum(range.lower),
					  BoolGetDatum(guaranteed)});
}

static Datum
end_rows(keyed_rows *rows)
{
	topk_end_output(&rows->output);
	MemoryContextDelete(rows->scratch);
	return (Datum) 0;
}

/* Also topk_list_bytes. Without an n, row i is guaranteed for the top i. */
PG_FUNCTION_INFO_V1(topk_list);
Datum
topk_list(PG_FUNCTION_ARGS)
{
	keyed_rows rows;

	begin_rows(fcinfo, &rows);
	if (PG_ARGISNULL(0))
		return end_rows(&rows);

	bool has_n = PG_NARGS() > 1 && !PG_ARGISNULL(1);
	uint32 n = has_n ? topk_row_limit_argument(fcinfo, 1) : PG_INT32_MAX;
	topk_ranking top = topk_value_ranking(PG_GETARG_DATUM(0), n);

	for (uint32 i = 0; i < top.size; i++)
		put_entry(
			&rows, &top.first.facts, &top.listed[i],
			topk_is_certainly_in_top(&top, &top.listed[i], has_n ? n : i + 1));
	return end_rows(&rows);
}

PG_FUNCTION_INFO_V1(topk_list_bytes);
Datum
topk_list_bytes(PG_FUNCTION_ARGS)
{
	return topk_list(fcinfo);
}

PG_FUNCTION_INFO_V1(topk_keys);
Datum
topk_keys(PG_FUNCTION_ARGS)
{
	if (PG_ARGISNULL(0) || PG_ARGISNULL(1))
		PG_RETURN_NULL();

	uint32 n = topk_row_limit_argument(fcinfo, 1);
	topk_ranking top = topk_value_ranking(PG_GETARG_DATUM(0), n);
	Oid type = PG_NARGS() > 2 ? topk_argument_type(fcinfo, 2) : TEXTOID;
	Datum *keys = palloc(top.size * sizeof(Datum));
	topk_key_output output;
	int16 length;
	bool by_value;
	char alignment;

	topk_begin_output(&output, type);
	for (uint32 i = 0; i < top.size; i++)
	{
		keys[i] = topk_output_key(&output, top.listed[i].key);
		topk_pace(i);
	}
	topk_end_output(&output);
	get_typlenbyvalalign(type, &length, &by_value, &alignment);
	PG_RETURN_ARRAYTYPE_P(construct_array(keys, (int) top.size, type, length,
										  by_value, alignment));
}

PG_FUNCTION_INFO_V1(topk_frequent);
Datum
topk_frequent(PG_FUNCTION_ARGS)
{
	keyed_rows rows;

	begin_rows(fcinfo, &rows);
	if (PG_ARGISNULL(0) || PG_ARGISNULL(1))
		return end_rows(&rows);

	topk_facts facts = topk_value_header(PG_GETARG_DATUM(0)).facts;
	uint64 threshold = topk_share_threshold(PG_GETARG_FLOAT8(1), &facts);
	uint64 least_excess = threshold - facts.error + 1;

	/* The excesses sum to at most the total, which limits how many qualify. */
	topk_draft draft = topk_value_first_entries(
		PG_GETARG_DATUM(0), Min(facts.total / least_excess, PG_UINT32_MAX));

	while (draft.size > 0 &&
		   draft.entries[draft.size - 1].excess < least_excess)
		draft.size--;

	topk_ranking above = topk_rank(draft, draft.size);

	for (uint32 i = 0; i < above.size; i++)
		put_entry(&rows, &facts, &above.listed[i],
				  above.listed[i].lower > threshold);
	return end_rows(&rows);
}

/* Otherwise equal keys could have different texts, and show as two moves. */
static void
require_comparable(topk_bytes a, topk_bytes b)
{
	topk_bytes both = topk_kind_union(a, b);

	if (topk_bytes_equal(both, a) || topk_bytes_equal(both, b))
		return;
	ereport(
		ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
		errmsg("cannot compare a sketch of %s keys with a sketch of %s keys",
			   topk_copy_to_cstring(a), topk_copy_to_cstring(b)),
		errhint(
			"Build both from keys of one type. To compare the keys as text, "
			"pass topk_to_distillate(sketch)::topk for one of them."));
}

PG_FUNCTION_INFO_V1(topk_changes);
Datum
topk_changes(PG_FUNCTION_ARGS)
{
	keyed_rows rows;

	begin_rows(fcinfo, &rows);
	if (PG_ARGISNULL(0) || PG_ARGISNULL(1) || PG_ARGISNULL(2))
		return end_rows(&rows);

	size_t count = topk_row_limit_argument(fcinfo, 2);
	topk_view before = topk_value_view(PG_GETARG_DATUM(0));
	topk_view after = topk_value_view(PG_GETARG_DATUM(1));

	require_comparable(before.kind, after.kind);
	topk_check_both_spellings(&before, &after);
	count = Min(count, (size_t) before.remaining + after.remaining);

	topk_change *changes = topk_host_allocate(count * sizeof(*changes));

	topk_check(topk_compare(before, after, changes, &count));
	for (size_t i = 0; i < count; i++)
		put_row(&rows, changes[i].key,
				(Datum[]){0, Int64GetDatum(changes[i].min),
						  Int64GetDatum(changes[i].max)});
	return end_rows(&rows);
}
