/*
 * Telling whether a call has the same sketch as the last one. We compare the
 * datums before any detoasting, so for a sketch that is stored out of line we
 * compare only its TOAST pointer.
 */
#include "postgres.h"

#include "utils/memutils.h"

#include "pg/repeats.h"
#include "pg/value.h"

/* Building an index costs about as much as this many scans. */
#define CALLS_BEFORE_INDEXING 4

/* Up to here, comparing a whole datum costs no more than the lookup itself. */
#define ALWAYS_COMPARED_BYTES 4096

static topk_outline
outline_of(const uint8 *datum, size_t bytes)
{
	topk_outline outline = {0};

	memcpy(outline.start, datum, Min(bytes, sizeof(outline.start)));
	if (bytes > sizeof(outline.end))
		memcpy(outline.end, datum + bytes - sizeof(outline.end),
			   sizeof(outline.end));
	return outline;
}

/*
 * The outlines are equal. A large datum that is also at the same address is
 * taken to be the same one, on the strength of its checksum. Comparing all of
 * it would make each lookup as slow as a scan.
 */
static bool
is_indexed_datum(const topk_repeats *repeats, const uint8 *datum, size_t bytes)
{
	return (bytes > ALWAYS_COMPARED_BYTES && datum == repeats->address &&
			VARATT_IS_4B_U(datum)) ||
		   memcmp(datum, repeats->copy, bytes) == 0;
}

static void
forget(topk_repeats *repeats, const topk_outline *outline)
{
	if (repeats->context)
		MemoryContextReset(repeats->context);
	*repeats = (topk_repeats){.last = *outline, .context = repeats->context};
}

static void
build_index(topk_repeats *repeats, Datum sketch, MemoryContext parent)
{
	const void *datum = DatumGetPointer(sketch);
	topk_view view = topk_value_view(sketch);

	if (!repeats->context)
		repeats->context =
			AllocSetContextCreate(parent, "topk index", ALLOCSET_SMALL_SIZES);

	MemoryContext previous = MemoryContextSwitchTo(repeats->context);

	topk_check(topk_index_build(&repeats->index, &view));
	repeats->kind = (topk_bytes){
		topk_copy_block(view.kind.data, view.kind.length, view.kind.length),
		view.kind.length};
	repeats->copy =
		topk_copy_block(datum, VARSIZE_ANY(datum), VARSIZE_ANY(datum));
	MemoryContextSwitchTo(previous);
}

const topk_index *
topk_index_if_repeated(topk_repeats *repeats, Datum sketch,
					   MemoryContext parent, topk_bytes *kind)
{
	const uint8 *datum = (const uint8 *) DatumGetPointer(sketch);
	size_t bytes = VARSIZE_ANY(datum);

	/* A pointer into memory says nothing of what lies there. */
	if (VARATT_IS_EXTERNAL(datum) && !VARATT_IS_EXTERNAL_ONDISK(datum))
		return NULL;

	topk_outline outline = outline_of(datum, bytes);

	if (memcmp(&outline, &repeats->last, sizeof(outline)) != 0 ||
		(repeats->copy && !is_indexed_datum(repeats, datum, bytes)))
		forget(repeats, &outline);
	if (!repeats->copy && ++repeats->calls <= CALLS_BEFORE_INDEXING)
		return NULL;
	if (!repeats->copy)
		build_index(repeats, sketch, parent);
	repeats->address = datum;
	*kind = repeats->kind;
	return &repeats->index;
}
