/* Exchange with Apache DataSketches. */
#include "postgres.h"

#include "pg/value.h"
#include "sketch/operations.h"

PG_FUNCTION_INFO_V1(topk_from_datasketches);
Datum
topk_from_datasketches(PG_FUNCTION_ARGS)
{
	topk_bytes image = topk_varlena_bytes(PG_GETARG_DATUM(0));
	topk_bytes frame;

	topk_check_about(topk_sketch_from_datasketches(image, &frame),
					 .input = "DataSketches image");
	PG_RETURN_DATUM(topk_result_datum(frame));
}

PG_FUNCTION_INFO_V1(topk_to_datasketches);
Datum
topk_to_datasketches(PG_FUNCTION_ARGS)
{
	topk_bytes frame = topk_varlena_bytes(PG_GETARG_DATUM(0));
	topk_bytes image;

	topk_check(topk_sketch_to_datasketches(frame, &image));
	PG_RETURN_DATUM(topk_result_datum(image));
}
