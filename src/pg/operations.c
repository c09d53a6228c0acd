/* Functions that make one sketch: from nothing, or from one or two others. */
#include "postgres.h"

#include "pg/arguments.h"
#include "pg/value.h"
#include "sketch/count.h"
#include "sketch/merge.h"

static Datum
unused_sketch(topk_algorithm algorithm, uint32 capacity)
{
	topk_draft draft = {
		.facts = {.algorithm = algorithm, .capacity = capacity}};

	return topk_value_of(&draft);
}

PG_FUNCTION_INFO_V1(topk_empty);
Datum
topk_empty(PG_FUNCTION_ARGS)
{
	return unused_sketch(TOPK_FREQUENT_ITEMS,
						 topk_epsilon_argument(fcinfo, 0, TOPK_FREQUENT_ITEMS));
}

PG_FUNCTION_INFO_V1(topk_with_capacity);
Datum
topk_with_capacity(PG_FUNCTION_ARGS)
{
	return unused_sketch(
		TOPK_FREQUENT_ITEMS,
		topk_capacity_argument(fcinfo, 0, TOPK_FREQUENT_ITEMS));
}

PG_FUNCTION_INFO_V1(topk_space_saving_empty);
Datum
topk_space_saving_empty(PG_FUNCTION_ARGS)
{
	return unused_sketch(TOPK_SPACE_SAVING,
						 topk_capacity_argument(fcinfo, 0, TOPK_SPACE_SAVING));
}

PG_FUNCTION_INFO_V1(topk_sizing);
Datum
topk_sizing(PG_FUNCTION_ARGS)
{
	PG_RETURN_INT32(topk_epsilon_argument(fcinfo, 0, TOPK_FREQUENT_ITEMS));
}

/* Frees as it goes, for callers that loop without resetting their context. */
static Datum
finish_draft(topk_draft *draft)
{
	Datum value = topk_value_of(draft);

	topk_draft_free(draft);
	return value;
}

static Datum
finish_sketch(topk_sketch *sketch)
{
	topk_draft draft = topk_sketch_draft(sketch);

	topk_draft_settle(&draft);

	Datum value = finish_draft(&draft);

	topk_sketch_free(sketch);
	return value;
}

PG_FUNCTION_INFO_V1(topk_union);
Datum
topk_union(PG_FUNCTION_ARGS)
{
	if (PG_ARGISNULL(0) || PG_ARGISNULL(1))
		return topk_return_argument(fcinfo, PG_ARGISNULL(0) ? 1 : 0);

	topk_view a = topk_value_view(PG_GETARG_DATUM(0));
	topk_view b = topk_value_view(PG_GETARG_DATUM(1));
	topk_sketch sketch;

	topk_check(topk_merge_first(&sketch, &a));
	topk_check_about(topk_merge_pair(&sketch, &b), .facts = &a.header.facts,
					 .other_facts = &b.header.facts);
	return finish_sketch(&sketch);
}

static Datum
add_key(FunctionCallInfo fcinfo, topk_key_type type)
{
	if (PG_ARGISNULL(0))
		ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
				errmsg("cannot add a key to a null sketch"),
				errhint("Start from topk_empty, as in coalesce(sketch, "
						"topk_empty(0.001))."));

	uint64 weight = PG_ARGISNULL(1) ? 0 : topk_weight_argument(fcinfo, 2);

	if (weight == 0)
		return topk_return_argument(fcinfo, 0);

	topk_bytes key = topk_key_argument(fcinfo, 1, type);
	topk_view view = topk_value_view(PG_GETARG_DATUM(0));
	topk_sketch sketch;

	topk_check(topk_merge_first(&sketch, &view));
	topk_check(topk_count_one(&sketch, key, weight));
	return finish_sketch(&sketch);
}
TOPK_KEYED_FUNCTIONS(topk_add, add_key);

static Datum
forget_key(FunctionCallInfo fcinfo, topk_key_type type)
{
	if (PG_ARGISNULL(0) || PG_ARGISNULL(1))
		return topk_return_argument(fcinfo, 0);

	topk_bytes key = topk_key_argument(fcinfo, 1, type);
	topk_draft draft = topk_value_draft(PG_GETARG_DATUM(0));

	topk_draft_forget(&draft, key);
	return finish_draft(&draft);
}
TOPK_KEYED_FUNCTIONS(topk_forget, forget_key);

PG_FUNCTION_INFO_V1(topk_resize);
Datum
topk_resize(PG_FUNCTION_ARGS)
{
	if (PG_ARGISNULL(0))
		PG_RETURN_NULL();

	topk_draft draft = topk_value_draft(PG_GETARG_DATUM(0));
	uint32 capacity = topk_epsilon_argument(fcinfo, 1, draft.facts.algorithm);

	topk_check_about(topk_draft_resize(&draft, capacity),
					 .facts = &draft.facts);
	return finish_draft(&draft);
}
