/* The rules that a view leaves out: checksum, order, twins, one encoding. */
#include "validate.h"

#include "table.h"
#include "view.h"

static topk_status
check_encoding(const topk_header *header, uint64_t largest)
{
	topk_header canonical = *header;

	topk_header_choose_encoding(&canonical, largest);
	if (canonical.portable != header->portable)
		return topk_malformed("extended frame holds what a portable one could");
	if (canonical.count_bytes != header->count_bytes)
		return topk_malformed("counts are wider than they need to be");
	return topk_ok();
}

static topk_status
check_entries(topk_view view, topk_table *seen)
{
	topk_entry previous = {.stored = UINT64_MAX};
	topk_entry entry;
	uint64_t largest = 0;

	for (; topk_view_next(&view, &entry); previous = entry)
	{
		topk_probe probe;

		if (topk_table_find(seen, entry.key, &probe))
			return topk_malformed("a key stands twice");
		if (!topk_entry_precedes(&previous, &entry))
			return topk_malformed("entries are out of order");
		topk_table_append(seen, entry.key, probe, 1);
		largest = entry.lower > largest ? entry.lower : largest;
	}
	if (topk_failed(view.status))
		return view.status;
	if (view.keys.length > 0)
		return topk_malformed("bytes follow the last key");
	return check_encoding(&view.header, largest);
}

topk_status
topk_validate(topk_bytes frame)
{
	topk_view view;
	topk_status status = topk_view_open(&view, frame);

	if (topk_failed(status))
		return status;
	if (frame.length > TOPK_MAX_FRAME_BYTES)
		return topk_status_of(TOPK_TOO_LARGE);
	if (topk_frame_checksum(frame) !=
		topk_load_32(frame.data + frame.length - TOPK_CRC_BYTES))
		return topk_malformed("checksum does not match");
	if (view.header.size > topk_key_limit(&view.header.facts))
		return topk_malformed("more entries than the capacity allows");

	topk_table seen;

	topk_table_init(&seen, false);
	topk_table_reserve(&seen, view.header.size, view.keys.length);
	status = check_entries(view, &seen);
	topk_table_free(&seen);
	return status;
}
