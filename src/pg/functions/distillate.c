/* Exchange with distillate: the portable frame, bare or in a JSON envelope. */
#include "postgres.h"

#include "common/base64.h"
#include "utils/builtins.h"

#include "pg/functions/arguments.h"
#include "pg/functions/json.h"
#include "pg/value/value.h"
#include "sketch/operations.h"

#define ENVELOPE_TAG "distillate"
constexpr int ENVELOPE_VERSION = 5;

/* A jsonb value's limit, less room for the envelope's other fields. */
constexpr int MOST_BASE64_BYTES = JENTRY_OFFLENMASK - 100;

static topk_bytes
portable_argument(FunctionCallInfo fcinfo)
{
	topk_view view = topk_value_view(PG_GETARG_DATUM(0));
	topk_bytes frame;

	topk_check(topk_sketch_to_portable(&view, &frame));
	return topk_frame_seal(frame);
}

PG_FUNCTION_INFO_V1(topk_to_distillate);
Datum
topk_to_distillate(PG_FUNCTION_ARGS)
{
	PG_RETURN_DATUM(topk_result_datum(portable_argument(fcinfo)));
}

PG_FUNCTION_INFO_V1(topk_to_json);
Datum
topk_to_json(PG_FUNCTION_ARGS)
{
	topk_bytes frame = portable_argument(fcinfo);
	int room = pg_b64_enc_len((int) frame.length);

	if (room > MOST_BASE64_BYTES)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("topk sketch is too large for a jsonb envelope"),
				errhint("Use topk_to_distillate."));

	char *base64 = palloc(room);
	int length = pg_b64_encode((const void *) frame.data, (int) frame.length,
							   base64, room);
	JsonbPair fields[] = {
		topk_json_pair("$",
					   topk_json_string(ENVELOPE_TAG, strlen(ENVELOPE_TAG))),
		topk_json_pair("v", topk_json_integer(ENVELOPE_VERSION)),
		topk_json_pair("data", topk_json_string(base64, length))};
	JsonbValue envelope = topk_json_object(fields, lengthof(fields));

	PG_RETURN_JSONB_P(JsonbValueToJsonb(&envelope));
}

static void
require(bool holds, const char *rule)
{
	if (!holds)
		topk_check_about(topk_malformed(rule), .input = "distillate envelope");
}

/* False where the field is missing or of another type. */
static bool
read_field(Jsonb *object, const char *name, enum jbvType type,
		   JsonbValue *value)
{
	return getKeyJsonValueFromContainer(&object->root, name, (int) strlen(name),
										value) &&
		   value->type == type;
}

static bool
is_tag(const JsonbValue *value)
{
	return value->val.string.len == strlen(ENVELOPE_TAG) &&
		   memcmp(value->val.string.val, ENVELOPE_TAG, strlen(ENVELOPE_TAG)) ==
			   0;
}

static bool
is_version(const JsonbValue *value)
{
	return DatumGetBool(DirectFunctionCall2(
		numeric_eq, NumericGetDatum(value->val.numeric),
		NumericGetDatum(int64_to_numeric(ENVELOPE_VERSION))));
}

PG_FUNCTION_INFO_V1(topk_from_json);
Datum
topk_from_json(PG_FUNCTION_ARGS)
{
	Jsonb *envelope = PG_GETARG_JSONB_P(0);
	JsonbValue field;

	require(JB_ROOT_IS_OBJECT(envelope), "it is not a JSON object");
	require(read_field(envelope, "$", jbvString, &field) && is_tag(&field),
			"field \"$\" is not \"distillate\"");
	require(read_field(envelope, "v", jbvNumeric, &field) && is_version(&field),
			"field \"v\" is not 5");
	require(read_field(envelope, "data", jbvString, &field),
			"field \"data\" is not a string");

	int room = pg_b64_dec_len(field.val.string.len);
	bytea *frame = topk_new_varlena(room);
	int length = pg_b64_decode(field.val.string.val, field.val.string.len,
							   (void *) VARDATA(frame), room);
	Datum value = PointerGetDatum(frame);

	require(length >= 0,
			"field \"data\" is not padded base64 without line breaks");
	SET_VARSIZE(frame, VARHDRSZ + length);
	topk_admit(topk_varlena_bytes(value), nullptr);
	require(topk_value_header(value).portable,
			"it does not hold a portable frame");
	return topk_return_sketch(fcinfo, topk_varlena_bytes(value));
}
