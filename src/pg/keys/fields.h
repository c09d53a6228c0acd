/*
 * What rows and arrays share. The counted form of either is the counted forms
 * of its fields or elements, end to end, each after its length.
 */
#ifndef TOPK_PG_FIELDS_H
#define TOPK_PG_FIELDS_H

#include "access/htup_details.h"

#include "pg/keys/codec.h"

/* A length takes one byte, which can instead be one of these. */
constexpr int TOPK_LONG_FIELD = 254; /* the length follows, in four bytes */
constexpr int TOPK_NULL_FIELD = 255;

TOPK_INLINE void
topk_append_field(StringInfo counted, topk_codec *codec, Datum datum,
				  bool is_null)
{
	topk_word word;
	topk_bytes field =
		is_null ? TOPK_NO_BYTES : topk_counted_key(codec, datum, &word);
	int most_bytes = 1 + sizeof(uint32) + field.length + TOPK_COPY_PADDING;

	if (unlikely(most_bytes >= counted->maxlen - counted->len))
		enlargeStringInfo(counted, most_bytes);

	uint8 *at = (uint8 *) counted->data + counted->len;

	*at++ = is_null ? TOPK_NULL_FIELD : Min(field.length, TOPK_LONG_FIELD);
	if (unlikely(field.length >= TOPK_LONG_FIELD))
	{
		topk_store_32(at, field.length);
		at += sizeof(uint32);
	}
	topk_bytes_copy_padded(at, field);
	counted->len = at + field.length - (uint8 *) counted->data;
}

/* Reads the field at *at, and moves past it. */
static inline topk_bytes
topk_read_field(const uint8 **at, bool *is_null)
{
	topk_bytes field = {*at + 1, **at};

	*is_null = field.length == TOPK_NULL_FIELD;
	if (*is_null)
		field.length = 0;
	else if (field.length == TOPK_LONG_FIELD)
		field = (topk_bytes) {field.data + sizeof(uint32),
							  topk_load_32(field.data)};
	*at = field.data + field.length;
	return field;
}

/* The same, as a text datum. */
static inline Datum
topk_print_field(const uint8 **at, topk_codec *codec, bool *is_null)
{
	topk_bytes field = topk_read_field(at, is_null);

	return *is_null ? (Datum) 0
					: CStringGetTextDatum(codec->print(codec, field));
}

/*
 * Not DatumGetHeapTupleHeader(). Newer minor releases turn that macro into a
 * function, and a library that calls it does not load into an older server.
 */
static inline HeapTupleData
topk_row_tuple(Datum row)
{
	HeapTupleHeader header = (HeapTupleHeader) PG_DETOAST_DATUM(row);

	return (HeapTupleData) {.t_len = HeapTupleHeaderGetDatumLength(header),
							.t_data = header};
}

/*
 * A row prints as a row of its fields' texts would, so PostgreSQL can do the
 * quoting. This is the type of such a row.
 */
extern TupleDesc topk_row_of_texts(int fields);

/* The start of a row's codec, for a caller that has the fields but no row. */
typedef struct topk_row_fields
{
	topk_codec codec;
	StringInfoData counted;
	topk_codec **codecs; /* one for each column that is not dropped */
} topk_row_fields;

/* Tells the codec of an anonymous row what its fields are. */
extern void topk_learn_fields(topk_codec *codec, TupleDesc blessed);

#endif
