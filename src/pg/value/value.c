/* Reading stored values in slices, and making new ones. */
#include "postgres.h"

#include "access/detoast.h"

#include "pg/value/value.h"
#include "sketch/format/validate.h"

/* Up to here one fetch of everything beats three slices. */
#define SMALL_FRAME_BYTES 12000

static size_t
frame_bytes(Datum value)
{
	return toast_raw_datum_size(value) - VARHDRSZ;
}

static const uint8 *
fetch_slice(void *value, size_t offset, size_t length)
{
	struct varlena *slice =
		detoast_attr_slice(value, (int32) offset, (int32) length);

	if (VARSIZE(slice) - VARHDRSZ != length)
		topk_check(topk_malformed("it is shorter than its recorded size"));
	return (const uint8 *) VARDATA(slice);
}

/* Slices of a compressed value would each decompress it from its start. */
static bool
is_cheap_to_slice(Datum value)
{
	struct varlena *pointer = (struct varlena *) DatumGetPointer(value);
	struct varatt_external external;

	if (!VARATT_IS_EXTERNAL_ONDISK(pointer))
		return false;
	VARATT_EXTERNAL_GET_POINTER(external, pointer);
	return !VARATT_EXTERNAL_IS_COMPRESSED(external) &&
		   external.va_rawsize > SMALL_FRAME_BYTES;
}

topk_header
topk_value_header(Datum value)
{
	size_t bytes = frame_bytes(value);
	const uint8 *start =
		fetch_slice(DatumGetPointer(value), 0, Min(bytes, TOPK_HEADER_BYTES));
	topk_header header;

	topk_check(topk_header_read(&header, start, bytes));
	return header;
}

topk_bytes
topk_value_kind(Datum value, const topk_header *header)
{
	size_t bytes = header->kind_bytes;

	if (bytes == 0)
		return TOPK_NO_BYTES;
	return (topk_bytes){
		fetch_slice(DatumGetPointer(value), topk_kind_offset(header), bytes),
		bytes};
}

topk_view
topk_value_view(Datum value)
{
	topk_view view;

	topk_check(topk_view_open(&view, topk_varlena_bytes(value)));
	return view;
}

topk_view
topk_value_checked_view(Datum value)
{
	topk_view view;

	topk_check(topk_view_open_checked(&view, topk_varlena_bytes(value)));
	return view;
}

topk_draft
topk_value_first_entries(Datum value, uint32 entries)
{
	topk_view view;
	topk_draft draft;

	/* A list that long would need most of the frame anyway. */
	if (is_cheap_to_slice(value) && entries < frame_bytes(value) / 64)
		topk_check(topk_view_open_first(&view, entries, frame_bytes(value),
										fetch_slice, DatumGetPointer(value)));
	else
	{
		view = topk_value_view(value);
		view.remaining = Min(view.remaining, entries);
	}
	topk_check(topk_draft_from_view(&draft, view));
	return draft;
}

/* A few entries past n settle most lists, and cost nothing more to fetch. */
topk_ranking
topk_value_ranking(Datum value, uint32 n)
{
	if (!is_cheap_to_slice(value))
		value = PointerGetDatum(PG_DETOAST_DATUM_PACKED(value));
	for (uint64 entries = (uint64) n + n / 2 + 8;; entries *= 8)
	{
		topk_ranking ranking = topk_rank(
			topk_value_first_entries(value, Min(entries, PG_UINT32_MAX)), n);

		if (ranking.first.size < entries || topk_ranking_is_settled(&ranking))
			return ranking;
		topk_ranking_free(&ranking);
	}
}

bool
topk_admit(topk_bytes frame, Node *soft_errors)
{
	topk_status status = topk_validate(frame);

	topk_check_about(status, .input = "topk frame", .soft_errors = soft_errors);
	return !topk_failed(status);
}
