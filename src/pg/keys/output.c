/* A typed key is read from its text, by the type's own input function. */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "utils/lsyscache.h"

#include "pg/keys/encoding.h"
#include "pg/keys/output.h"
#include "pg/keys/settings.h"
#include "pg/varlena.h"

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

/* Pinning lc_monetary is slow, so we skip it for a type that has no money. */
static unsigned
settings_for_reading(Oid type)
{
	bool may_hold_money = type == MONEYOID ||
						  get_typtype(type) != TYPTYPE_BASE ||
						  type_is_array(type);

	return TOPK_ALL_SETTINGS & ~(may_hold_money ? 0 : TOPK_MONETARY_LOCALE);
}

void
topk_begin_output(topk_key_output *output, Oid type)
{
	Oid input;

	*output = (topk_key_output){.type = type, .base_type = type};
	if (type == TEXTOID || type == BYTEAOID)
		return;
	output->base_type = getBaseType(type);
	getTypeInputInfo(type, &input, &output->input_parameter);
	fmgr_info(input, &output->input);
	output->pinned = topk_pin_settings(settings_for_reading(output->base_type));
}

void
topk_end_output(topk_key_output *output)
{
	topk_unpin_settings(output->pinned);
}

Datum
topk_output_key(topk_key_output *output, topk_bytes key)
{
	if (output->type == TEXTOID)
		return topk_copy_to_varlena(topk_text_of_key(key));
	if (output->base_type != BYTEAOID)
		return InputFunctionCall(&output->input,
								 topk_copy_to_cstring(topk_text_of_key(key)),
								 output->input_parameter, -1);

	Datum bytes = topk_copy_to_varlena(key);

	if (output->type != BYTEAOID)
		domain_check(bytes, false, output->type, NULL, NULL);
	return bytes;
}
