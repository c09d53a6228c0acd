#include "core/values.h"

#include "sketch/datasketches.h"

topk_bytes
value_of_draft(topk_draft *draft, topk_status status)
{
	topk_header header = topk_draft_header(draft);
	uint8_t *frame = topk_host_allocate(header.frame_bytes);

	topk_frame_write(frame, &header, draft->entries);
	topk_draft_free(draft);
	return (topk_bytes){frame, topk_failed(status) ? 0 : header.frame_bytes};
}

topk_bytes
value_of_sketch(topk_sketch *sketch, topk_status status)
{
	topk_draft draft = topk_sketch_draft(sketch);

	topk_draft_settle(&draft);

	topk_bytes value = value_of_draft(&draft, status);

	topk_sketch_free(sketch);
	return value;
}

topk_view
value_view(topk_bytes value)
{
	topk_view view;

	REQUIRE(!topk_failed(topk_view_open(&view, value)));
	return view;
}

topk_bytes
value_add(topk_bytes value, topk_bytes key, uint64_t weight)
{
	topk_view view = value_view(value);
	topk_sketch sketch;
	topk_status status = topk_merge_first(&sketch, &view);

	if (!topk_failed(status))
		status = topk_count_one(&sketch, key, weight);
	return value_of_sketch(&sketch, status);
}

static topk_bytes
fold(const topk_bytes *values, size_t count,
	 topk_status (*merge)(topk_sketch *, const topk_view *))
{
	topk_view view = value_view(values[0]);
	topk_sketch sketch;
	topk_status status = topk_merge_first(&sketch, &view);

	for (size_t i = 1; i < count && !topk_failed(status); i++)
	{
		view = value_view(values[i]);
		status = merge(&sketch, &view);
	}
	return value_of_sketch(&sketch, status);
}

topk_bytes
value_union(topk_bytes a, topk_bytes b)
{
	return fold((topk_bytes[]){a, b}, 2, topk_merge_pair);
}

topk_bytes
value_union_all(const topk_bytes *values, size_t count)
{
	return fold(values, count, topk_merge_many);
}

topk_bytes
value_resize(topk_bytes value, uint32_t capacity)
{
	topk_draft draft;
	topk_status status = topk_draft_from_view(&draft, value_view(value));

	if (!topk_failed(status))
		status = topk_draft_resize(&draft, capacity);
	return value_of_draft(&draft, status);
}

topk_bytes
value_forget(topk_bytes value, topk_bytes key)
{
	topk_draft draft;
	topk_status status = topk_draft_from_view(&draft, value_view(value));

	topk_draft_forget(&draft, key);
	return value_of_draft(&draft, status);
}

topk_bytes
value_to_datasketches(topk_bytes value)
{
	topk_draft draft;
	size_t length;
	bool failed = topk_failed(topk_draft_from_view(&draft, value_view(value)));

	failed |= topk_failed(topk_datasketches_length(&draft, &length));

	uint8_t *image = topk_host_allocate(length);

	if (!failed)
		topk_datasketches_write(image, &draft);
	topk_draft_free(&draft);
	return (topk_bytes){image, failed ? 0 : length};
}

topk_bytes
value_from_datasketches(topk_bytes image)
{
	topk_sketch sketch;
	topk_draft draft;
	topk_status status = topk_datasketches_read(image, &sketch, &draft);
	topk_bytes value = value_of_draft(&draft, status);

	topk_sketch_free(&sketch);
	return value;
}

void
value_reseal(uint8_t *frame, size_t length)
{
	if (length >= TOPK_CRC_BYTES)
		topk_store_32(frame + length - TOPK_CRC_BYTES,
					  topk_frame_checksum((topk_bytes){frame, length}));
}
