/* The codec for arrays. Arrays are equal only if their bounds are too. */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "utils/array.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"

#include "pg/keys/fields.h"
#include "pg/keys/settings.h"

typedef struct array_codec
{
	topk_codec codec;
	StringInfoData counted;
	topk_codec *element;
	ArrayMetaState storage;
	FmgrInfo output;
} array_codec;

/* Writes how many dimensions, their lengths and starts, and the elements. */
static topk_bytes
count_array(topk_codec *codec, Datum datum)
{
	array_codec *self = (array_codec *) codec;
	ArrayType *array = DatumGetArrayTypeP(datum);
	ArrayIterator elements = array_create_iterator(array, 0, &self->storage);
	bool is_null;

	/* An empty array prints as {}, even if a cast has left it a dimension. */
	int dimensions = ArrayGetNItems(ARR_NDIM(array), ARR_DIMS(array)) > 0
						 ? ARR_NDIM(array)
						 : 0;

	self->counted.len = 0;
	appendStringInfoChar(&self->counted, dimensions);
	appendBinaryStringInfo(&self->counted, (char *) ARR_DIMS(array),
						   2 * dimensions * sizeof(int));
	while (array_iterate(elements, &datum, &is_null))
		topk_append_field(&self->counted, self->element, datum, is_null);
	array_free_iterator(elements);
	return (topk_bytes){(const uint8 *) self->counted.data, self->counted.len};
}

static char *
print_array(topk_codec *codec, topk_bytes counted)
{
	array_codec *self = (array_codec *) codec;
	int dimensions = counted.data[0];
	int bounds[2 * MAXDIM];
	size_t bounds_bytes = 2 * dimensions * sizeof(int);
	const uint8 *at = counted.data + 1 + bounds_bytes;

	memcpy(bounds, counted.data + 1, bounds_bytes);

	int count = ArrayGetNItems(dimensions, bounds);
	Datum *texts = palloc(count * sizeof(Datum));
	bool *nulls = palloc(count * sizeof(bool));

	for (int i = 0; i < count; i++)
		texts[i] = topk_print_field(&at, self->element, &nulls[i]);
	return OutputFunctionCall(
		&self->output,
		PointerGetDatum(construct_md_array(texts, nulls, dimensions, bounds,
										   bounds + dimensions, TEXTOID, -1,
										   false, TYPALIGN_INT)));
}

static void
describe_array(const topk_codec *codec, StringInfo kind)
{
	const topk_codec *element = ((const array_codec *) codec)->element;

	element->describe(element, kind);
	appendStringInfoString(kind, "[]");
}

topk_codec *
topk_array_codec(Oid type, Oid collation)
{
	array_codec *self = palloc0(sizeof(*self));
	ArrayMetaState *storage = &self->storage;

	storage->element_type = get_element_type(type);
	get_typlenbyvalalign(storage->element_type, &storage->typlen,
						 &storage->typbyval, &storage->typalign);
	self->element = topk_codec_create(storage->element_type, collation);
	self->codec =
		(topk_codec){.layout = TOPK_LAYOUT_COMPUTED,
					 .settings = self->element->settings | TOPK_ARRAY_NULLS,
					 .type = type,
					 .count = count_array,
					 .print = print_array,
					 .describe = describe_array};
	initStringInfo(&self->counted);
	fmgr_info(F_ARRAY_OUT, &self->output);
	return &self->codec;
}
