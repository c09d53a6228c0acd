/*
 * The ways in and out of the type. Only frames pass here, never packed bytes.
 */
#include "postgres.h"

#include "libpq/pqformat.h"
#include "miscadmin.h"
#include "utils/builtins.h"

#include "pg/functions/arguments.h"
#include "pg/value/value.h"

#define HEX_PREFIX "\\x"
constexpr int HEX_PREFIX_BYTES = 2;

/* The hex routines cannot be interrupted, so they get this much at a time. */
constexpr size_t PIECE_BYTES = 1 << 22;

/* White space may stand between pairs of digits, and a piece splits no pair. */
static size_t
piece_of_hex(const char *hex, size_t length)
{
	size_t run = 0;

	if (length <= PIECE_BYTES)
		return length;
	while (run < PIECE_BYTES && hex[PIECE_BYTES - 1 - run] > ' ')
		run++;
	return PIECE_BYTES - run % 2;
}

PG_FUNCTION_INFO_V1(topk_in);
Datum
topk_in(PG_FUNCTION_ARGS)
{
	const char *input = PG_GETARG_CSTRING(0);

	if (strncmp(input, HEX_PREFIX, HEX_PREFIX_BYTES) != 0)
	{
		errsave(fcinfo->context, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
				errmsg("invalid input syntax for type topk"),
				errdetail(
					"A sketch is written as \"\\x\" and hexadecimal digits."));
		PG_RETURN_NULL();
	}

	const char *hex = input + HEX_PREFIX_BYTES;
	size_t digits = strlen(hex);
	bytea *value = topk_new_varlena(digits / 2);
	size_t bytes = 0;

	for (size_t at = 0, piece; at < digits; at += piece)
	{
		CHECK_FOR_INTERRUPTS();
		piece = piece_of_hex(hex + at, digits - at);
		bytes += hex_decode_safe(hex + at, piece, VARDATA(value) + bytes,
								 fcinfo->context);
		if (SOFT_ERROR_OCCURRED(fcinfo->context))
			PG_RETURN_NULL();
	}
	SET_VARSIZE(value, VARHDRSZ + bytes);

	topk_bytes frame = topk_varlena_bytes(PointerGetDatum(value));

	if (!topk_admit(frame, fcinfo->context))
		PG_RETURN_NULL();
	return topk_return_sketch(fcinfo, frame);
}

/* Not byteaout, whose form depends on bytea_output. */
PG_FUNCTION_INFO_V1(topk_out);
Datum
topk_out(PG_FUNCTION_ARGS)
{
	topk_bytes frame = topk_value_bytes(PG_GETARG_DATUM(0));
	char *output = palloc(HEX_PREFIX_BYTES + 2 * frame.length + 1);
	char *hex = stpcpy(output, HEX_PREFIX);

	for (size_t at = 0; at < frame.length; at += PIECE_BYTES)
	{
		CHECK_FOR_INTERRUPTS();
		hex += hex_encode((const char *) frame.data + at,
						  Min(PIECE_BYTES, frame.length - at), hex);
	}
	*hex = '\0';
	PG_RETURN_CSTRING(output);
}

static Datum
return_copy(FunctionCallInfo fcinfo, topk_bytes frame)
{
	topk_admit(frame, nullptr);
	return topk_return_sketch(fcinfo,
							  topk_varlena_bytes(topk_copy_to_varlena(frame)));
}

PG_FUNCTION_INFO_V1(topk_recv);
Datum
topk_recv(PG_FUNCTION_ARGS)
{
	StringInfo message = (StringInfo) PG_GETARG_POINTER(0);
	int bytes = message->len - message->cursor;

	return return_copy(
		fcinfo,
		(topk_bytes){(const uint8 *) pq_getmsgbytes(message, bytes), bytes});
}

PG_FUNCTION_INFO_V1(topk_from_bytea);
Datum
topk_from_bytea(PG_FUNCTION_ARGS)
{
	return return_copy(fcinfo, topk_varlena_bytes(PG_GETARG_DATUM(0)));
}

/* Also the cast to bytea. */
PG_FUNCTION_INFO_V1(topk_send);
Datum
topk_send(PG_FUNCTION_ARGS)
{
	return topk_copy_to_varlena(topk_value_bytes(PG_GETARG_DATUM(0)));
}
