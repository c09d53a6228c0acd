/* Choosing a codec, and printing keys with it. */
#include "postgres.h"

#include "catalog/pg_collation.h"
#include "catalog/pg_type.h"
#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "parser/parse_coerce.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/typcache.h"

#include "pg/keys/codec.h"
#include "pg/keys/encoding.h"
#include "pg/keys/kinds.h"
#include "pg/keys/settings.h"

static bool
compares_bytes(Oid collation)
{
	return !OidIsValid(collation) || collation == DEFAULT_COLLATION_OID ||
		   get_collation_isdeterministic(collation);
}

void
topk_check_collation(Oid collation)
{
	if (!compares_bytes(collation))
		ereport(
			ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
			errmsg(
				"nondeterministic collations are not supported for topk keys"),
			errhint("Keys are compared byte by byte. Normalize them, as with "
					"lower(), and apply COLLATE \"C\"."));
}

void
topk_refuse_type(Oid type)
{
	ereport(
		ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
		errmsg("type %s is not supported for topk keys", format_type_be(type)),
		errdetail("Its values have no equality, or can be equal and yet print "
				  "differently."),
		TypeCategory(type) == TYPCATEGORY_STRING
			? errhint("Use lower() on the key to ignore case, or cast it to "
					  "text to count each spelling separately.")
			: errhint("Count a row of its parts, or cast it to text to count "
					  "each spelling separately."));
}

topk_codec *
topk_codec_create(Oid type, Oid collation)
{
	check_stack_depth();
	topk_check_collation(collation);
	type = getBaseType(type);
	if (type_is_rowtype(type))
		return topk_row_codec(type);
	if (topk_is_array(type))
		return topk_array_codec(type, collation);
	return topk_scalar_codec(type, collation);
}

bool
topk_is_key_type(Oid type, Oid collation)
{
	check_stack_depth();
	type = getBaseType(type);
	if (!compares_bytes(collation) || type == RECORDOID ||
		type == RECORDARRAYOID)
		return false;
	if (topk_is_array(type))
		return topk_is_key_type(get_element_type(type), collation);
	if (!type_is_rowtype(type))
		return topk_is_scalar_key_type(type, collation);

	TupleDesc fields = lookup_rowtype_tupdesc_copy(type, -1);

	for (int i = 0; i < fields->natts; i++)
	{
		Form_pg_attribute field = TupleDescAttr(fields, i);

		if (!field->attisdropped &&
			!topk_is_key_type(field->atttypid, field->attcollation))
			return false;
	}
	return true;
}

topk_bytes
topk_codec_kind(const topk_codec *codec)
{
	StringInfoData kind;

	if (codec->verbatim == TOPK_VERBATIM_TEXT && codec->type != BPCHAROID)
		return TOPK_NO_BYTES;
	initStringInfo(&kind);
	codec->describe(codec, &kind);
	return (topk_bytes){(const uint8 *) kind.data, kind.len};
}

static topk_bytes
print_key(topk_codec *codec, topk_bytes counted)
{
	if (codec->verbatim == TOPK_VERBATIM_BYTES)
		return counted;
	return topk_text_to_key(
		codec->verbatim == TOPK_VERBATIM_TEXT
			? counted
			: topk_cstring_bytes(codec->print(codec, counted)),
		GetDatabaseEncoding());
}

/* Output functions and conversions can take far more memory than the text. */
static topk_bytes
print_in_scratch(const void *context, topk_bytes counted)
{
	const topk_printer *printer = context;
	MemoryContext previous = MemoryContextSwitchTo(printer->scratch);
	topk_bytes printed = print_key(printer->codec, counted);

	MemoryContextSwitchTo(previous);
	if (printed.data != counted.data)
		printed.data =
			memcpy(palloc(printed.length), printed.data, printed.length);
	MemoryContextReset(printer->scratch);
	return printed;
}

const topk_key_map *
topk_begin_printing(topk_printer *printer, topk_codec *codec)
{
	*printer =
		(topk_printer){.map = {print_in_scratch, printer}, .codec = codec};
	if (codec->verbatim == TOPK_VERBATIM_BYTES ||
		(codec->verbatim == TOPK_VERBATIM_TEXT &&
		 !topk_is_converted(GetDatabaseEncoding())))
		return nullptr;
	printer->pinned = topk_pin_settings(codec->settings);
	printer->scratch = AllocSetContextCreate(
		CurrentMemoryContext, "topk printing", ALLOCSET_DEFAULT_SIZES);
	return &printer->map;
}

void
topk_end_printing(topk_printer *printer)
{
	if (printer->scratch)
		MemoryContextDelete(printer->scratch);
	topk_unpin_settings(printer->pinned);
}

topk_bytes
topk_print_datum(topk_codec *codec, Datum datum)
{
	topk_word word;
	topk_bytes counted = topk_counted_key(codec, datum, &word);
	int pinned = topk_pin_settings(codec->settings);
	topk_bytes printed = print_key(codec, counted);

	topk_unpin_settings(pinned);
	/* NOLINTNEXTLINE(*.StackAddressEscape): an integer is printed afresh. */
	return printed;
}
