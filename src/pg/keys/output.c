/* A typed key is read from its text, by the type's own input function. */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "utils/lsyscache.h"

#include "pg/keys/encoding.h"
#include "pg/keys/output.h"
#include "pg/keys/settings.h"
#include "pg/varlena.h"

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
	output->checker = topk_reader_for_checking(type);
	getTypeInputInfo(type, &input, &output->input_parameter);
	fmgr_info(input, &output->input);
	output->pinned = topk_pin_settings(settings_for_reading(output->base_type));
}

void
topk_end_output(topk_key_output *output)
{
	topk_unpin_settings(output->pinned);
}

static Datum
read_key(topk_key_output *output, char *text)
{
	if (output->checker)
		topk_check_text(output->checker, text);
	return InputFunctionCall(&output->input, text, output->input_parameter, -1);
}

Datum
topk_output_key(topk_key_output *output, topk_bytes key)
{
	if (output->type == TEXTOID)
		return topk_copy_to_varlena(topk_text_of_key(key));
	if (output->base_type != BYTEAOID)
		return read_key(output, topk_copy_to_cstring(topk_text_of_key(key)));

	Datum bytes = topk_copy_to_varlena(key);

	if (output->type != BYTEAOID)
		domain_check(bytes, false, output->type, nullptr, nullptr);
	return bytes;
}
