/* Opening a view on a whole frame, or on the pieces that a short list needs. */
#include "sketch/format/view.h"

static topk_status
start_counts(topk_view *view)
{
	view->remaining = view->header.size;
	view->status = topk_ok();
	return topk_excess_allowance(&view->header.facts, &view->allowance)
			   ? topk_ok()
			   : topk_malformed("error is too large for the total");
}

topk_status
topk_view_start(topk_view *view, const uint8_t *frame)
{
	const topk_header *header = &view->header;

	view->counts = frame + TOPK_HEADER_BYTES;
	view->lengths = frame + topk_lengths_offset(header);
	view->keys =
		(topk_bytes){frame + topk_keys_offset(header),
					 topk_kind_offset(header) - topk_keys_offset(header)};
	view->kind =
		(topk_bytes){frame + topk_kind_offset(header), header->kind_bytes};
	return start_counts(view);
}

topk_status
topk_view_open(topk_view *view, topk_bytes frame)
{
	topk_status status =
		topk_header_read(&view->header, frame.data, frame.length);

	return topk_failed(status) ? status : topk_view_start(view, frame.data);
}

topk_status
topk_view_open_partial(topk_view *view, topk_bytes frame)
{
	topk_status status = topk_view_open(view, frame);

	if (!topk_failed(status) &&
		topk_frame_checksum(frame) !=
			topk_load_32(frame.data + frame.length - TOPK_CRC_BYTES))
		return topk_malformed("checksum does not match");
	return status;
}

topk_status
topk_view_open_checked(topk_view *view, topk_bytes frame)
{
	topk_status status = topk_view_open_partial(view, frame);

	if (topk_failed(status))
		return status;
	if (view->header.size > topk_key_limit(&view->header.facts))
		return topk_malformed("more entries than the capacity allows");
	return status;
}

topk_status
topk_view_open_first(topk_view *view, uint32_t entries, size_t frame_bytes,
					 topk_fetch fetch, void *source)
{
	/* We do not know yet how large the counts are, so allow for the largest. */
	uint64_t stride =
		topk_entry_count_bytes(TOPK_SPACE_SAVING, TOPK_WIDE_COUNT_BYTES);
	size_t head_bytes =
		topk_min(TOPK_HEADER_BYTES + entries * stride, frame_bytes);
	const uint8_t *head = fetch(source, 0, head_bytes);
	topk_status status = topk_header_read(&view->header, head, frame_bytes);

	if (!topk_failed(status))
		status = start_counts(view);
	if (topk_failed(status))
		return status;
	view->counts = head + TOPK_HEADER_BYTES;
	view->kind = TOPK_NO_BYTES;
	view->remaining = topk_min(entries, view->remaining);
	if (view->remaining == 0)
		return status;

	size_t lengths_bytes = (size_t) view->remaining * TOPK_LENGTH_BYTES;
	uint64_t key_bytes = 0;

	view->lengths =
		fetch(source, topk_lengths_offset(&view->header), lengths_bytes);
	for (size_t at = 0; at < lengths_bytes; at += TOPK_LENGTH_BYTES)
		key_bytes += topk_load_32(view->lengths + at);
	view->keys.length =
		topk_min(key_bytes, topk_kind_offset(&view->header) -
								topk_keys_offset(&view->header));
	view->keys.data =
		fetch(source, topk_keys_offset(&view->header), view->keys.length);
	return status;
}

topk_status
topk_view_bounds(topk_view view, topk_bytes key, topk_range *bounds)
{
	topk_entry entry;

	*bounds = topk_range_of(&view.header.facts, nullptr);
	while (topk_view_next(&view, &entry))
		if (topk_bytes_equal(entry.key, key))
		{
			*bounds = topk_range_of(&view.header.facts, &entry);
			break;
		}
	return view.status;
}
