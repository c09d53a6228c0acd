/* Between datums and the core's byte strings. */
#ifndef TOPK_PG_VARLENA_H
#define TOPK_PG_VARLENA_H

#include "fmgr.h"
#include "utils/builtins.h"

#include "pg/versions.h"
#include "sketch/base/bytes.h"

/* The bits of a datum above its type's length can be anything. */
TOPK_INLINE int64
topk_widen(Datum integer, int length)
{
	int unused_bits = 64 - 8 * length;

	return (int64) ((uint64) integer << unused_bits) >> unused_bits;
}

TOPK_INLINE bool
topk_is_toasted(Datum datum)
{
	return VARATT_IS_EXTERNAL(DatumGetPointer(datum)) ||
		   VARATT_IS_COMPRESSED(DatumGetPointer(datum));
}

/* The data of any varlena. Only a toasted one costs a call. */
TOPK_INLINE topk_bytes
topk_varlena_bytes(Datum datum)
{
	struct varlena *value = (struct varlena *) DatumGetPointer(datum);

	if (unlikely(topk_is_toasted(datum)))
		value = pg_detoast_datum_packed(value);
	return (topk_bytes) {(const uint8 *) VARDATA_ANY(value),
						 VARSIZE_ANY_EXHDR(value)};
}

static inline topk_bytes
topk_cstring_bytes(const char *string)
{
	return (topk_bytes) {(const uint8 *) string, strlen(string)};
}

static inline char *
topk_copy_to_cstring(topk_bytes bytes)
{
	return pnstrdup((const char *) bytes.data, bytes.length);
}

static inline topk_bytes
topk_copy_bytes(topk_bytes bytes)
{
	return (topk_bytes) {
		topk_copy_block(bytes.data, bytes.length, bytes.length), bytes.length};
}

/* A varlena with this much uninitialized data. */
static inline bytea *
topk_new_varlena(size_t bytes)
{
	bytea *value = palloc(VARHDRSZ + bytes);

	SET_VARSIZE(value, VARHDRSZ + bytes);
	return value;
}

static inline Datum
topk_copy_to_varlena(topk_bytes bytes)
{
	return PointerGetDatum(cstring_to_text_with_len((const char *) bytes.data,
													(int) bytes.length));
}

/* The core's results are varlenas already: see topk_host_allocate_result(). */
static inline Datum
topk_result_datum(topk_bytes result)
{
	return PointerGetDatum(result.data - VARHDRSZ);
}

#endif
