/* Functions that erase keys. They must never miss a key in silence. */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/array.h"
#include "utils/memutils.h"

#include "pg/functions/arguments.h"
#include "pg/functions/key_arguments.h"
#include "pg/keys/kinds.h"
#include "pg/value/value.h"
#include "sketch/operations.h"

static Datum
without(FunctionCallInfo fcinfo, const topk_search *sketch,
		const topk_bytes *keys, size_t count)
{
	topk_bytes result;

	topk_check(topk_sketch_forget(&sketch->view, keys, count, &result));
	return topk_return_sketch(fcinfo, result);
}

/* A sketch with no type can hold the text of an array, as after an export. */
static bool
is_list_of_keys(topk_key key, const topk_view *view)
{
	topk_range bounds;

	if (!topk_kind_has_parts(key.kind) || topk_kind_has_parts(view->kind) ||
		view->remaining == 0)
		return false;
	topk_check(topk_view_bounds(*view, key.printed, &bounds));
	return !topk_is_held(bounds);
}

static topk_bytes
key_to_forget(topk_key key, topk_search *sketch, topk_key_input *input)
{
	if (is_list_of_keys(key, &sketch->view))
		ereport(
			ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
			errmsg(
				"cannot forget an array or a row in a sketch of single values"),
			errhint("Use topk_forget_all to erase each element of an array."));
	topk_find_key(&key, sketch, &input->reader);
	return key.printed;
}

PG_FUNCTION_INFO_V1(topk_forget);
Datum
topk_forget(PG_FUNCTION_ARGS)
{
	if (PG_ARGISNULL(0) || PG_ARGISNULL(1))
		return topk_return_argument(fcinfo, 0);

	topk_key_input *input = topk_call_memory(fcinfo, sizeof(*input));
	topk_search sketch = {topk_value_view(PG_GETARG_DATUM(0))};
	topk_bytes key =
		key_to_forget(topk_key_argument(fcinfo, input), &sketch, input);

	return without(fcinfo, &sketch, &key, 1);
}

PG_FUNCTION_INFO_V1(topk_forget_all);
Datum
topk_forget_all(PG_FUNCTION_ARGS)
{
	if (PG_ARGISNULL(0) || PG_ARGISNULL(1))
		return topk_return_argument(fcinfo, 0);

	topk_key_input *input = topk_call_memory(fcinfo, sizeof(*input));
	topk_index index;
	topk_search sketch = {topk_value_view(PG_GETARG_DATUM(0)), &index};
	ArrayType *array = PG_GETARG_ARRAYTYPE_P(1);
	ArrayIterator elements = array_create_iterator(array, 0, nullptr);
	topk_bytes *keys = topk_host_allocate(
		ArrayGetNItems(ARR_NDIM(array), ARR_DIMS(array)) * sizeof(*keys));
	MemoryContext scratch = AllocSetContextCreate(
		CurrentMemoryContext, "topk erasure", ALLOCSET_DEFAULT_SIZES);
	size_t count = 0;
	Datum element;
	bool is_null;

	topk_check(topk_index_build(&index, &sketch.view));
	while (array_iterate(elements, &element, &is_null))
	{
		CHECK_FOR_INTERRUPTS();
		if (is_null)
			continue;

		MemoryContext previous = MemoryContextSwitchTo(scratch);
		topk_bytes key = key_to_forget(
			topk_key_element(fcinfo, input, ARR_ELEMTYPE(array), element),
			&sketch, input);

		MemoryContextSwitchTo(previous);
		if (topk_is_held(topk_index_bounds(&index, key)))
			keys[count++] = topk_copy_bytes(key);
		MemoryContextReset(scratch);
	}
	return without(fcinfo, &sketch, keys, count);
}
