/*
 * Exchange with Apache DataSketches. An image does not say what encoding its
 * keys are in: Java writes UTF-8, and the PostgreSQL extension writes whatever
 * its database uses. So outside a UTF8 database, the caller has to say.
 */
#include "postgres.h"

#include "pg/functions/arguments.h"
#include "pg/keys/encoding.h"
#include "pg/keys/kinds.h"
#include "pg/value/value.h"
#include "sketch/operations.h"

static topk_bytes
require_ascii(const void *, topk_bytes key)
{
	for (size_t i = 0; i < key.length; i++)
		if (IS_HIGHBIT_SET(key.data[i]))
			ereport(
				ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("encoding of the DataSketches image must be given "
					   "for keys that are not ASCII"),
				errhint("Pass 'UTF8' as a second argument for Java, or '%s' "
						"for the DataSketches extension in this database.",
						GetDatabaseEncodingName()));
	return key;
}

static topk_bytes
import_key(const void *encoding, topk_bytes text)
{
	pg_verify_mbstr(*(const int *) encoding, (const char *) text.data,
					(int) text.length, false);
	return topk_text_to_key(text, *(const int *) encoding);
}

static topk_bytes
export_key(const void *context, topk_bytes key)
{
	int encoding = *(const int *) context;
	topk_bytes text;

	/* Two keys must not come out as one. */
	if (!topk_key_to_text(key, encoding, &text) ||
		!topk_bytes_equal(topk_text_to_key(text, encoding), key))
		ereport(
			ERROR, errcode(ERRCODE_UNTRANSLATABLE_CHARACTER),
			errmsg("a key of the sketch has no equivalent in encoding \"%s\"",
				   pg_encoding_to_char(encoding)),
			errhint("Pass 'UTF8' to export the keys as they are held."));
	return text;
}

/* Returns the map to use: the given one, or nullptr to leave the keys alone. */
static const topk_key_map *
choose_map(FunctionCallInfo fcinfo, const topk_key_map *convert, int *encoding)
{
	static const topk_key_map ascii_only = {require_ascii, nullptr};

	if (PG_NARGS() == 1)
		return GetDatabaseEncoding() == PG_UTF8 ? nullptr : &ascii_only;
	*encoding = pg_char_to_encoding(NameStr(*PG_GETARG_NAME(1)));
	if (*encoding < 0)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("invalid encoding name \"%s\"",
					   NameStr(*PG_GETARG_NAME(1))));
	return topk_is_converted(*encoding) ? convert : nullptr;
}

PG_FUNCTION_INFO_V1(topk_from_datasketches);
Datum
topk_from_datasketches(PG_FUNCTION_ARGS)
{
	topk_bytes image = topk_varlena_bytes(PG_GETARG_DATUM(0));
	int encoding;
	topk_key_map convert = {import_key, &encoding};
	topk_bytes frame;

	topk_check_about(
		topk_sketch_from_datasketches(
			image, choose_map(fcinfo, &convert, &encoding), &frame),
		.input = "DataSketches image");
	return topk_return_sketch(fcinfo, frame);
}

PG_FUNCTION_INFO_V1(topk_to_datasketches);
Datum
topk_to_datasketches(PG_FUNCTION_ARGS)
{
	topk_view view = topk_value_view(PG_GETARG_DATUM(0));
	int encoding;
	topk_key_map convert = {export_key, &encoding};
	const topk_key_map *map = choose_map(fcinfo, &convert, &encoding);
	topk_bytes image;

	/* Bytes have no encoding. */
	if (topk_bytes_equal(view.kind, TOPK_BYTEA_KIND))
		map = nullptr;
	topk_check(topk_sketch_to_datasketches(&view, map, &image));
	PG_RETURN_DATUM(topk_result_datum(image));
}
