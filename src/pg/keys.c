/* Printing typed keys, and converting text. */
#include "postgres.h"

#include "catalog/pg_collation.h"
#include "mb/pg_wchar.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "pg/keys.h"

#define UUID_TEXT_BYTES 36

void
topk_check_collation(FunctionCallInfo fcinfo)
{
	Oid collation = PG_GET_COLLATION();

	if (OidIsValid(collation) && collation != DEFAULT_COLLATION_OID &&
		!get_collation_isdeterministic(collation))
		ereport(
			ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
			errmsg(
				"nondeterministic collations are not supported for topk keys"),
			errhint("Keys are compared byte by byte. Normalize them, as with "
					"lower(), and apply COLLATE \"C\"."));
}

bool
topk_text_is_converted(void)
{
	return GetDatabaseEncoding() != PG_UTF8 &&
		   GetDatabaseEncoding() != PG_SQL_ASCII;
}

/* A conversion that had nothing to do returns its input, unterminated. */
static topk_bytes
conversion_result(const char *result, topk_bytes input)
{
	if (result == (const char *) input.data)
		return input;
	return (topk_bytes){(const uint8 *) result, strlen(result)};
}

topk_bytes
topk_text_to_utf8(topk_bytes server_text)
{
	uint8 all_bits = 0;

	/* ASCII is the same in every server encoding, and a conversion is slow. */
	for (size_t i = 0; i < server_text.length; i++)
		all_bits |= server_text.data[i];
	if (!IS_HIGHBIT_SET(all_bits))
		return server_text;
	return conversion_result(pg_server_to_any((const char *) server_text.data,
											  (int) server_text.length,
											  PG_UTF8),
							 server_text);
}

static char *
print_bigint(topk_bytes counted)
{
	char *printed = palloc(MAXINT8LEN + 1);
	int64 number;

	memcpy(&number, counted.data, sizeof(number));
	pg_lltoa(number, printed);
	return printed;
}

/* Not uuid_out(), which takes 1 kB for each key in older versions. */
static char *
print_uuid(topk_bytes counted)
{
	static const uint8 group_ends[] = {4, 6, 8, 10, UUID_LEN};
	char *printed = palloc(UUID_TEXT_BYTES + 1);
	char *at = printed;

	for (size_t i = 0, start = 0; i < lengthof(group_ends);
		 start = group_ends[i++])
	{
		at += hex_encode((const char *) counted.data + start,
						 group_ends[i] - start, at);
		*at++ = '-';
	}
	printed[UUID_TEXT_BYTES] = '\0';
	return printed;
}

static char *
print_inet(topk_bytes counted)
{
	inet address = {0};

	memcpy(&address.inet_data, counted.data,
		   Min(counted.length, sizeof(address.inet_data)));
	SET_VARSIZE(&address, sizeof(address));
	return DatumGetCString(
		DirectFunctionCall1(inet_out, InetPGetDatum(&address)));
}

static topk_bytes
print_key(topk_bytes counted, topk_key_type type)
{
	char *printed;

	if (type == TOPK_KEY_BIGINT)
		printed = print_bigint(counted);
	else if (type == TOPK_KEY_INET)
		printed = print_inet(counted);
	else if (type == TOPK_KEY_UUID)
		printed = print_uuid(counted);
	else
		return counted;
	return (topk_bytes){(const uint8 *) printed, strlen(printed)};
}

topk_bytes
topk_print_key(const void *type, topk_bytes counted)
{
	return print_key(counted, *(const topk_key_type *) type);
}

int
topk_key_growth(topk_key_type type)
{
	return type == TOPK_KEY_UUID ? UUID_TEXT_BYTES - UUID_LEN : 0;
}

topk_bytes
topk_key_argument(FunctionCallInfo fcinfo, int argument, topk_key_type type)
{
	topk_bytes key = topk_key_counted(&PG_GETARG_DATUM(argument), type);

	topk_check_collation(fcinfo);
	if (type == TOPK_KEY_TEXT && topk_text_is_converted())
		return topk_text_to_utf8(key);
	return print_key(key, type);
}

static void
hint_at_list_bytes(void *unused)
{
	if (geterrcode() == ERRCODE_CHARACTER_NOT_IN_REPERTOIRE ||
		geterrcode() == ERRCODE_UNTRANSLATABLE_CHARACTER)
		errhint("Use topk_list_bytes for keys that are not valid text.");
}

Datum
topk_key_as_text(topk_bytes key)
{
	ErrorContextCallback hint = {error_context_stack, hint_at_list_bytes, NULL};
	int stored_as = topk_text_is_converted() ? PG_UTF8 : GetDatabaseEncoding();

	error_context_stack = &hint;
	key = conversion_result(
		pg_any_to_server((const char *) key.data, (int) key.length, stored_as),
		key);
	error_context_stack = hint.previous;
	return topk_copy_to_varlena(key);
}
