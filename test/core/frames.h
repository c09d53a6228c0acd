/* Shorthand for frames in malloc'd memory, outside a server. */
#ifndef TEST_FRAMES_H
#define TEST_FRAMES_H

#include "core/host.h"
#include "sketch/builder.h"
#include "sketch/format/packed.h"
#include "sketch/operations.h"

static inline void
frame_free(topk_bytes frame)
{
	free((void *) frame.data);
}

/* The frame must open. */
static inline topk_view
frame_view(topk_bytes frame)
{
	topk_view view;

	SUCCEEDS(topk_view_open(&view, frame));
	return view;
}

/* The same, for passing straight to an operation. It lasts for the block. */
#define VIEW_OF(frame) ((const topk_view[]) {frame_view(frame)})

/* Starts a builder that counts by the classic rule of an algorithm. */
static inline void
builder_init_like(topk_builder *builder, const topk_facts *facts)
{
	topk_builder_init(builder, topk_algorithm_rule(facts->algorithm),
					  facts->capacity, 0);
}

/* Finishes a builder, which must succeed, and frees it. */
static inline topk_bytes
frame_of_builder(topk_builder *builder)
{
	topk_bytes frame;

	SUCCEEDS(topk_builder_finish(builder, nullptr, TOPK_NO_BYTES, &frame));
	topk_builder_free(builder);
	return frame;
}

/* Merges frames into one builder, as topk_union_agg does. */
static inline topk_status
frames_union(const topk_bytes *frames, size_t count, topk_bytes *result)
{
	topk_view view = frame_view(frames[0]);
	topk_bytes kind = TOPK_NO_BYTES;
	topk_status status = topk_ok();
	topk_builder builder;

	topk_builder_init_union(&builder, &view.header.facts);
	for (size_t i = 0; i < count && !topk_failed(status); i++)
	{
		status = topk_view_open(&view, frames[i]);
		if (!topk_failed(status))
			status = topk_builder_merge(&builder, &view);
		kind = topk_kind_union(kind, view.kind);
	}
	if (!topk_failed(status))
		status = topk_builder_finish(&builder, nullptr, kind, result);
	topk_builder_free(&builder);
	return status;
}

/* Makes a frame's checksum right again. */
static inline void
frame_reseal(uint8_t *frame, size_t length)
{
	if (length >= TOPK_CRC_BYTES)
		topk_frame_seal((topk_bytes) {frame, length});
}

/* Validates what the core has written, and leaves it unsealed as it was. */
static inline topk_status
frame_validate(topk_bytes frame)
{
	topk_bytes copy = {topk_copy_block(frame.data, frame.length, frame.length),
					   frame.length};
	topk_status status = topk_validate(topk_frame_seal(copy));

	frame_free(copy);
	return status;
}

/* A topk_fetch on bytes that are all at hand. */
static inline const uint8_t *
fetch_from(void *bytes, size_t offset, size_t length)
{
	REQUIRE(offset + length <= ((topk_bytes *) bytes)->length);
	return ((topk_bytes *) bytes)->data + offset;
}

static inline size_t
frame_packed_bytes(topk_bytes frame)
{
	topk_bytes packed = topk_pack(frame);

	frame_free(packed);
	return packed.length;
}

#endif
