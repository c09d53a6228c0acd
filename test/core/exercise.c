#include "core/exercise.h"

#include "sketch/changes.h"

typedef struct slices
{
	topk_bytes frame;
	size_t count;
	uint8_t *copies[3];
} slices;

/* Copies, so that ASan sees a read past a slice. */
static const uint8_t *
fetch_copy(void *source, size_t offset, size_t length)
{
	slices *from = source;

	REQUIRE(from->count < 3 && offset + length <= from->frame.length);
	from->copies[from->count] =
		memcpy(topk_host_allocate(length), from->frame.data + offset, length);
	return from->copies[from->count++];
}

static void
list_in_slices(topk_bytes frame, uint32_t wanted, bool valid)
{
	slices source = {.frame = frame};
	topk_view first;
	topk_view whole;
	bool opened = !topk_failed(topk_view_open_first(
		&first, wanted, frame.length, fetch_copy, &source));
	topk_entry a;
	topk_entry b;

	REQUIRE(opened == !topk_failed(topk_view_open(&whole, frame)));
	for (; opened && topk_view_next(&first, &a); wanted--)
		REQUIRE(topk_view_next(&whole, &b) && topk_bytes_equal(a.key, b.key) &&
				a.excess == b.excess && a.lower == b.lower);
	REQUIRE(!valid || (opened && (wanted == 0 || whole.remaining == 0)));
	while (source.count > 0)
		free(source.copies[--source.count]);
}

/* Checks what an operation has just put in *result, and frees it. */
static void
check_result(topk_status status, const topk_bytes *result, bool must_be_valid)
{
	REQUIRE(!must_be_valid ||
			(!topk_failed(status) && !topk_failed(frame_validate(*result))));
	if (!topk_failed(status))
		frame_free(*result);
}

static void
read_everything(topk_bytes frame, topk_bytes key, bool valid)
{
	topk_view view = frame_view(frame);
	topk_change changes[3];
	size_t count = 3;
	topk_range bounds;
	topk_bytes image;

	REQUIRE(!topk_failed(topk_view_bounds(view, key, &bounds)) || !valid);
	REQUIRE(!topk_failed(topk_compare(view, view, changes, &count)) || !valid);
	if (!topk_failed(topk_sketch_to_datasketches(&view, nullptr, &image)))
		frame_free(image);
}

topk_status
unpack_all(topk_bytes packed, topk_bytes *frame)
{
	topk_packed opened;
	topk_status status =
		topk_packed_open(&opened, packed.length, fetch_from, &packed);

	if (topk_failed(status))
		return status;

	topk_view view;

	status = topk_unpack(&opened, UINT32_MAX, &view);
	*frame = topk_view_frame(&view);
	REQUIRE(frame->length == opened.header.frame_bytes);
	if (topk_failed(status))
		frame_free(*frame);
	return status;
}

static void
pack_and_unpack(topk_bytes frame)
{
	topk_bytes packed = topk_pack(frame);
	topk_bytes again;

	REQUIRE(!topk_starts_as_frame(packed) && topk_starts_as_frame(frame));
	SUCCEEDS(unpack_all(packed, &again));
	REQUIRE(topk_bytes_equal(topk_frame_seal(again), frame));
	frame_free(again);
	frame_free(packed);
}

void
exercise_frame(topk_bytes frame)
{
	const topk_bytes key = {(const uint8_t *) "a", 1};
	bool valid = !topk_failed(topk_validate(frame));
	topk_view view;
	topk_bytes out = TOPK_NO_BYTES;

	list_in_slices(frame, 1 + frame.length % 5, valid);
	if (topk_failed(topk_view_open(&view, frame)))
		return;
	read_everything(frame, key, valid);
	if (valid)
		pack_and_unpack(frame);
	if (topk_failed(topk_view_open_checked(&view, frame)))
		return;

	topk_facts facts = view.header.facts;
	topk_status status = frames_union(&frame, 1, &out);

	REQUIRE(!valid || topk_bytes_equal(topk_frame_seal(out), frame));
	check_result(status, &out, valid);
	check_result(topk_sketch_add(&view, key, TOPK_NO_BYTES, 1, &out), &out,
				 valid && facts.total < TOPK_MAX_TOTAL);
	check_result(topk_sketch_add(&view, key, key, 7, &out), &out,
				 valid && facts.total <= TOPK_MAX_TOTAL - 7);
	check_result(topk_sketch_union(&view, &view, &out), &out,
				 valid && facts.total <= TOPK_MAX_TOTAL / 2);
	check_result(frames_union((topk_bytes[]){frame, frame, frame}, 3, &out),
				 &out, valid && facts.total <= TOPK_MAX_TOTAL / 3);
	status = topk_sketch_to_portable(&view, &out);
	check_result(status, &out, valid && !topk_failed(status));
	check_result(topk_sketch_scale(&view, 3, &out), &out,
				 valid && facts.total <= TOPK_MAX_TOTAL / 3);
	check_result(topk_sketch_forget(&view, &key, 1, &out), &out, valid);
	check_result(
		topk_sketch_resize(&view, facts.algorithm, TOPK_MIN_CAPACITY, &out),
		&out, valid && facts.capacity >= TOPK_MIN_CAPACITY);
}
