/*
 * Reading each form of a value, in slices where that pays, and making new ones.
 */
#include "postgres.h"

#include "access/detoast.h"
#include "access/heaptoast.h"
#include "catalog/pg_cast.h"
#include "catalog/pg_type.h"
#include "utils/inval.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"

#include "pg/value/expanded.h"
#include "pg/value/value.h"
#include "sketch/format/packed.h"
#include "sketch/format/validate.h"

/* The bytes of a value, and as much of their start as is at hand. */
typedef struct source
{
	Datum value;
	size_t length;
	topk_bytes start;
	bool is_from_disk; /* and so has checksums */
} source;

/* Slices of a compressed value would each decompress it from its start. */
static bool
is_cheap_to_slice(Datum value)
{
	struct varlena *pointer = (struct varlena *) DatumGetPointer(value);
	struct varatt_external external;

	if (!VARATT_IS_EXTERNAL_ONDISK(pointer))
		return false;
	VARATT_EXTERNAL_GET_POINTER(external, pointer);
	return !VARATT_EXTERNAL_IS_COMPRESSED(external);
}

static const uint8 *
fetch(void *context, size_t offset, size_t length)
{
	const source *from = context;

	if (offset + length <= from->start.length)
		return from->start.data + offset;

	struct varlena *slice =
		detoast_attr_slice((struct varlena *) DatumGetPointer(from->value),
						   (int32) offset, (int32) length);

	if (VARSIZE(slice) - VARHDRSZ != length)
		topk_check(topk_malformed("it is shorter than its recorded size"));
	return (const uint8 *) VARDATA(slice);
}

TOPK_INLINE source
open_whole(Datum value)
{
	const topk_expanded *expanded = topk_expanded_of(value);
	topk_bytes bytes = expanded ? expanded->frame : topk_varlena_bytes(value);

	return (source){value, bytes.length, bytes, !expanded};
}

static source
open_start(Datum value)
{
	if (!is_cheap_to_slice(value))
		return open_whole(value);

	source from = {value, toast_raw_datum_size(value) - VARHDRSZ, TOPK_NO_BYTES,
				   true};
	size_t length = Min(from.length, TOAST_MAX_CHUNK_SIZE);

	from.start = (topk_bytes){fetch(&from, 0, length), length};
	return from;
}

/* Returns false if the value is a frame. */
TOPK_INLINE bool
open_packed(source *from, topk_packed *packed)
{
	if (topk_starts_as_frame(from->start))
		return false;
	topk_check(topk_packed_open(packed, from->length, fetch, from));
	return true;
}

static topk_header
header_of_frame(const source *from)
{
	topk_header header;

	topk_check(topk_header_read(&header, from->start.data, from->length));
	return header;
}

topk_header
topk_value_header(Datum value)
{
	source from = open_start(value);
	topk_packed packed;

	return open_packed(&from, &packed) ? packed.header : header_of_frame(&from);
}

topk_bytes
topk_value_kind(Datum value)
{
	source from = open_start(value);
	topk_packed packed;

	if (open_packed(&from, &packed))
		return packed.kind;

	topk_header header = header_of_frame(&from);

	if (header.kind_bytes == 0)
		return TOPK_NO_BYTES;
	return (topk_bytes){
		fetch(&from, topk_kind_offset(&header), header.kind_bytes),
		header.kind_bytes};
}

static topk_bytes
unpack_and_seal(const topk_packed *packed)
{
	topk_view view;

	topk_check(topk_unpack(packed, PG_UINT32_MAX, &view));
	return topk_frame_seal(topk_view_frame(&view));
}

static topk_status
open_frame(const source *from, topk_view *view)
{
	return from->is_from_disk ? topk_view_open_checked(view, from->start)
							  : topk_view_open(view, from->start);
}

topk_view
topk_value_view(Datum value)
{
	source from = open_whole(value);
	topk_packed packed;
	topk_view view;

	topk_check(open_packed(&from, &packed)
				   ? topk_unpack(&packed, PG_UINT32_MAX, &view)
				   : open_frame(&from, &view));
	return view;
}

/* A bare frame goes out as it is, so that a damaged one can still be saved. */
static topk_bytes
sealed_frame(source *from)
{
	topk_packed packed;

	if (open_packed(from, &packed))
		return unpack_and_seal(&packed);
	return from->is_from_disk ? from->start : topk_frame_seal(from->start);
}

topk_bytes
topk_value_bytes(Datum value)
{
	source from = open_whole(value);

	return sealed_frame(&from);
}

/* The first bytes of a value's frame. Only a damaged one is shorter. */
static void
copy_header(Datum value, uint8 header[TOPK_HEADER_BYTES])
{
	source from = open_start(value);
	topk_packed packed;

	if (open_packed(&from, &packed))
		topk_header_write(header, &packed.header);
	else
		memcpy(header, from.start.data, Min(from.length, TOPK_HEADER_BYTES));
}

/*
 * Most sketches differ in their headers, and most equal ones are stored alike.
 */
int
topk_value_order(Datum left, Datum right)
{
	uint8 headers[2][TOPK_HEADER_BYTES] = {};

	copy_header(left, headers[0]);
	copy_header(right, headers[1]);

	int order = memcmp(headers[0], headers[1], TOPK_HEADER_BYTES);

	if (order != 0)
		return order;

	source sides[] = {open_whole(left), open_whole(right)};

	if (topk_bytes_equal(sides[0].start, sides[1].start))
		return 0;

	topk_bytes a = sealed_frame(&sides[0]);
	topk_bytes b = sealed_frame(&sides[1]);

	return topk_bytes_precede(b, a) - topk_bytes_precede(a, b);
}

static topk_draft
first_entries(source *from, uint32 entries)
{
	topk_packed packed;
	topk_view view;
	topk_draft draft;

	/* A longer list from a bare frame would need most of it anyway. */
	if (open_packed(from, &packed))
		topk_check(topk_unpack(&packed, entries, &view));
	else if (from->start.length < from->length && entries < from->length / 256)
		topk_check(
			topk_view_open_first(&view, entries, from->length, fetch, from));
	else
	{
		from->start = (topk_bytes){fetch(from, 0, from->length), from->length};
		topk_check(open_frame(from, &view));
	}
	view.remaining = Min(view.remaining, entries);
	topk_check(topk_draft_from_view(&draft, view));
	return draft;
}

topk_draft
topk_value_first_entries(Datum value, uint32 entries)
{
	source from = open_start(value);

	return first_entries(&from, entries);
}

/* A few entries past n settle most lists, and cost nothing more to fetch. */
topk_ranking
topk_value_ranking(Datum value, uint32 n)
{
	source from = open_start(value);

	for (uint64 entries = (uint64) n + n / 2 + 8;; entries *= 8)
	{
		topk_ranking ranking =
			topk_rank(first_entries(&from, Min(entries, PG_UINT32_MAX)), n);

		if (ranking.first.size < entries || topk_ranking_is_settled(&ranking))
			return ranking;
		topk_ranking_free(&ranking);
	}
}

static bool known_to_be_updated = false;

static void
forget_the_catalog(Datum, int cache, uint32 hash)
{
	known_to_be_updated = false;
}

/*
 * Until ALTER EXTENSION UPDATE, the database takes a value's stored bytes for
 * its frame, in comparisons and in the cast to bytea. The cast tells which.
 */
static bool
may_pack(Oid function)
{
	static bool is_watching = false;

	if (known_to_be_updated)
		return true;
	if (!is_watching)
		CacheRegisterSyscacheCallback(CASTSOURCETARGET, forget_the_catalog, 0);
	is_watching = true;

	HeapTuple cast = SearchSysCache2(
		CASTSOURCETARGET, ObjectIdGetDatum(get_func_rettype(function)),
		ObjectIdGetDatum(BYTEAOID));

	if (!HeapTupleIsValid(cast))
		return false;
	known_to_be_updated =
		OidIsValid(((Form_pg_cast) GETSTRUCT(cast))->castfunc);
	ReleaseSysCache(cast);
	return known_to_be_updated;
}

Datum
topk_make_value(topk_bytes frame, Oid function)
{
	if (!may_pack(function))
		return topk_result_datum(topk_frame_seal(frame));

	Datum value = topk_expand(frame);

	pfree(DatumGetPointer(topk_result_datum(frame)));
	return value;
}

bool
topk_admit(topk_bytes frame, Node *soft_errors)
{
	topk_status status = topk_validate(frame);

	topk_check_about(status, .input = "topk frame", .soft_errors = soft_errors);
	return !topk_failed(status);
}
