/* Conversions that report a failure instead of raising an error. */
#include "postgres.h"

#include "catalog/pg_conversion.h"
#include "catalog/pg_namespace.h"

#include "pg/keys/encoding.h"
#include "pg/varlena.h"
#include "sketch/format/frame.h"

constexpr int ESCAPE = 0xff;
constexpr int ESCAPE_BYTES = 2;

bool
topk_is_ascii(topk_bytes text)
{
	uint8 high_bits = 0;

	/* Taking 1 from a NUL sets its high bit. */
	for (size_t i = 0; i < text.length; i++)
		high_bits |= text.data[i] | (uint8) (text.data[i] - 1);
	return !IS_HIGHBIT_SET(high_bits);
}

/* Only the built-in conversions, so that the search path has no say. */
static bool
convert(topk_bytes input, int from, int to, topk_bytes *output)
{
	Oid conversion = FindDefaultConversion(PG_CATALOG_NAMESPACE, from, to);

	if (!OidIsValid(conversion) || input.length > TOPK_MAX_FRAME_BYTES)
		return false;

	int room = (int) input.length * MAX_CONVERSION_GROWTH + 1;
	uint8 *converted = topk_host_allocate(room);
	int consumed = pg_do_encoding_conversion_buf(
		conversion, from, to, unconstify(uint8 *, input.data),
		(int) input.length, converted, room, true);

	*output = topk_cstring_bytes((char *) converted);
	return consumed == (int) input.length;
}

topk_bytes
topk_text_to_key(topk_bytes text, int encoding)
{
	topk_bytes there;
	topk_bytes back;

	if (!topk_is_converted(encoding) || topk_is_ascii(text))
		return text;
	if (convert(text, encoding, PG_UTF8, &there) &&
		convert(there, PG_UTF8, encoding, &back) &&
		topk_bytes_equal(back, text))
		return there;

	uint8 *escaped = palloc(ESCAPE_BYTES + text.length);

	escaped[0] = ESCAPE;
	escaped[1] = encoding;
	memcpy(escaped + ESCAPE_BYTES, text.data, text.length);
	return (topk_bytes){escaped, ESCAPE_BYTES + text.length};
}

static bool
is_valid(topk_bytes text, int encoding)
{
	return pg_verify_mbstr(encoding, (const char *) text.data,
						   (int) text.length, true);
}

bool
topk_key_to_text(topk_bytes key, int encoding, topk_bytes *text)
{
	*text = key;
	if (!topk_is_converted(encoding))
		return is_valid(key, encoding);
	if (topk_is_ascii(key))
		return true;
	if (key.length < ESCAPE_BYTES || key.data[0] != ESCAPE)
		return convert(key, PG_UTF8, encoding, text);

	/* A bytea key can look escaped by chance. */
	*text = (topk_bytes){key.data + ESCAPE_BYTES, key.length - ESCAPE_BYTES};
	return is_valid(*text, encoding) &&
		   topk_bytes_equal(topk_text_to_key(*text, encoding), key);
}

topk_bytes
topk_text_of_key(topk_bytes key)
{
	topk_bytes text;

	if (topk_key_to_text(key, GetDatabaseEncoding(), &text))
		return text;

	bool is_utf8 = pg_verify_mbstr(PG_UTF8, (const char *) key.data,
								   (int) key.length, true);

	ereport(ERROR,
			errcode(is_utf8 ? ERRCODE_UNTRANSLATABLE_CHARACTER
							: ERRCODE_CHARACTER_NOT_IN_REPERTOIRE),
			errmsg("a key of the sketch is not text in encoding \"%s\"",
				   GetDatabaseEncodingName()),
			errhint("Pass NULL::bytea as a last argument, or use "
					"topk_list_bytes, to get the keys as bytes."));
}
