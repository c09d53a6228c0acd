/* Exchange with Apache DataSketches. */
#include "postgres.h"

#include "pg/value.h"
#include "sketch/datasketches.h"

PG_FUNCTION_INFO_V1(topk_from_datasketches);
Datum
topk_from_datasketches(PG_FUNCTION_ARGS)
{
	topk_bytes image = topk_varlena_bytes(PG_GETARG_DATUM(0));
	topk_sketch sketch;
	topk_draft draft;

	topk_check_about(topk_datasketches_read(image, &sketch, &draft),
					 .input = "DataSketches image");
	PG_RETURN_DATUM(topk_value_of(&draft));
}

PG_FUNCTION_INFO_V1(topk_to_datasketches);
Datum
topk_to_datasketches(PG_FUNCTION_ARGS)
{
	topk_draft draft = topk_value_draft(PG_GETARG_DATUM(0));
	size_t length;

	topk_check(topk_datasketches_length(&draft, &length));

	bytea *image = topk_new_varlena(length);

	topk_datasketches_write((uint8 *) VARDATA(image), &draft);
	PG_RETURN_BYTEA_P(image);
}
