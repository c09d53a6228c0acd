/*
 * Keeping a codec for a function's key, for as long as its type stays as it is.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "utils/inval.h"
#include "utils/memutils.h"

#include "pg/functions/arguments.h"
#include "pg/functions/key_arguments.h"
#include "pg/keys/casts.h"

/* Rises whenever a row type may have been altered. It is 0 until first used. */
static uint64 catalog_version = 0;

static void
note_change(Datum, Oid relation)
{
	catalog_version++;
}

static bool
has_codec(const topk_key_input *input)
{
	return input->codec && input->catalog_version == catalog_version;
}

static void
make_codec(FunctionCallInfo fcinfo, topk_key_input *input, Oid type)
{
	if (catalog_version == 0)
	{
		CacheRegisterRelcacheCallback(note_change, 0);
		catalog_version++;
	}
	if (!input->context)
		input->context = AllocSetContextCreate(
			fcinfo->flinfo->fn_mcxt, "topk key", ALLOCSET_SMALL_SIZES);
	MemoryContextReset(input->context);
	*input = (topk_key_input){input->context, catalog_version,
							  .reader.parent = input->context};

	MemoryContext previous = MemoryContextSwitchTo(input->context);
	topk_codec *codec = topk_codec_create(type, PG_GET_COLLATION());

	input->kind = topk_codec_kind(codec);
	input->codec = codec;
	MemoryContextSwitchTo(previous);
}

static topk_key
print(const topk_key_input *input, Datum datum)
{
	topk_key key = {topk_print_datum(input->codec, datum), input->kind};

	/* Only a value tells what the fields of an anonymous row are. */
	if (input->codec->type == RECORDOID || input->codec->type == RECORDARRAYOID)
		key.kind = topk_codec_kind(input->codec);
	return key;
}

topk_key
topk_key_argument(FunctionCallInfo fcinfo, topk_key_input *input)
{
	if (!has_codec(input))
	{
		Node *expression = topk_argument_expression(fcinfo, 1);

		if (expression)
			topk_refuse_silent_cast(expression);
		make_codec(fcinfo, input, topk_argument_type(fcinfo, 1));
	}
	return print(input, PG_GETARG_DATUM(1));
}

topk_key
topk_key_element(FunctionCallInfo fcinfo, topk_key_input *input, Oid type,
				 Datum element)
{
	if (!has_codec(input))
		make_codec(fcinfo, input, type);
	return print(input, element);
}
