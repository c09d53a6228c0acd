/* The rules that a view leaves out: order, repeated keys, and the encoding. */
#include "sketch/format/validate.h"

#include "sketch/format/feed.h"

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
check_entries(const topk_view *view, topk_table *seen)
{
	topk_entry previous = {.key = view->keys, .excess = UINT64_MAX};
	uint64_t largest = 0;
	topk_feed feed;
	topk_fed fed;

	topk_feed_open(&feed, view, seen);
	for (; topk_feed_next(&feed, 1, &fed); previous = *fed.entry)
	{
		if (!fed.added)
			return topk_malformed("a key stands twice");
		if (!topk_entry_precedes(&previous, fed.entry))
			return topk_malformed("entries are out of order");
		largest = topk_max(largest, fed.entry->lower);
	}
	if (topk_failed(feed.view.status))
		return feed.view.status;
	if (feed.view.keys.length > 0)
		return topk_malformed("bytes follow the last key");
	return check_encoding(&view->header, largest);
}

topk_status
topk_validate(topk_bytes frame)
{
	topk_view view;
	topk_status status = topk_view_open_checked(&view, frame);

	if (topk_failed(status))
		return status;
	if (frame.length > TOPK_MAX_FRAME_BYTES)
		return topk_status_of(TOPK_TOO_LARGE);
	for (size_t i = 0; i < view.kind.length; i++)
		if (view.kind.data[i] <= ' ' || view.kind.data[i] > '~')
			return topk_malformed("kind of key is not printable ASCII");

	topk_table seen;

	topk_table_init(&seen, TOPK_HASH_FAST);
	status = check_entries(&view, &seen);
	topk_table_free(&seen);
	return status;
}
