/*
 * Two datums are the same sketch only if all of their bytes agree: an address
 * can be used again, and a checksum can be matched on purpose. We compare them
 * before any detoasting, so for a sketch that is stored out of line we compare
 * only its TOAST pointer. An expanded object goes by its serial number.
 */
#include "postgres.h"

#include "executor/nodeHash.h"
#include "miscadmin.h"
#include "utils/memutils.h"

#include "pg/value/expanded.h"
#include "pg/value/repeats.h"
#include "pg/value/value.h"

/* Building an index costs about as much as this many scans. */
constexpr int CALLS_BEFORE_INDEXING = 4;

/*
 * The indexes may take the memory of one hash table. Beyond that there is room
 * for a few of the largest, or alternating between those would index nothing.
 */
constexpr int EXTRA_INDEXES = 8;
constexpr size_t MOST_EXTRA_BYTES = 256 << 20;

/* The start and the end of a datum, which tell most sketches apart. */
typedef struct outline
{
	uint8 start[VARHDRSZ + TOPK_HEADER_BYTES];
	uint8 end[TOPK_CRC_BYTES];
} outline;

typedef struct indexed_sketch
{
	topk_bytes identity;
	topk_index index;
	topk_search search;
} indexed_sketch;

typedef struct topk_sighting
{
	outline outline;
	int calls;
	indexed_sketch *indexed;
} topk_sighting;

static outline
outline_of(const uint8 *datum, size_t bytes)
{
	outline result = {};

	memcpy(result.start, datum, Min(bytes, sizeof(result.start)));
	if (bytes > sizeof(result.end))
		memcpy(result.end, datum + bytes - sizeof(result.end),
			   sizeof(result.end));
	return result;
}

static size_t
bytes_used(const topk_repeats *repeats)
{
	return MemoryContextMemAllocated(repeats->context, true);
}

static void
start_afresh(topk_repeats *repeats, MemoryContext parent)
{
	MemoryContext context = repeats->context
								? repeats->context
								: AllocSetContextCreate(parent, "topk indexes",
														ALLOCSET_SMALL_SIZES);
	HASHCTL shape = {.keysize = sizeof(outline),
					 .entrysize = sizeof(topk_sighting),
					 .hcxt = context};

	*repeats = (topk_repeats){.context = context};
	MemoryContextReset(context);
	repeats->seen = hash_create("topk sightings", 8, &shape,
								HASH_ELEM | HASH_BLOBS | HASH_CONTEXT);
}

static bool
is_full(const topk_repeats *repeats)
{
	return bytes_used(repeats) >
		   get_hash_memory_limit() +
			   Min(EXTRA_INDEXES * repeats->largest_index, MOST_EXTRA_BYTES);
}

static topk_sighting *
find_sighting(topk_repeats *repeats, const outline *wanted,
			  MemoryContext parent)
{
	bool found;

	if (repeats->last &&
		memcmp(&repeats->last->outline, wanted, sizeof(*wanted)) == 0)
		return repeats->last;
	if (!repeats->seen || is_full(repeats))
		start_afresh(repeats, parent);
	repeats->last = hash_search(repeats->seen, wanted, HASH_ENTER, &found);
	if (!found)
		*repeats->last = (topk_sighting){*wanted};
	return repeats->last;
}

static indexed_sketch *
build_index(topk_repeats *repeats, Datum value, topk_bytes identity)
{
	topk_view view = topk_value_view(value);
	size_t before = bytes_used(repeats);
	MemoryContext previous = MemoryContextSwitchTo(repeats->context);
	indexed_sketch *sketch = palloc0(sizeof(*sketch));

	sketch->identity = topk_copy_bytes(identity);
	sketch->search.index = &sketch->index;
	topk_check(topk_view_open(&sketch->search.view,
							  topk_copy_bytes(topk_view_frame(&view))));
	topk_check(topk_index_build(&sketch->index, &sketch->search.view));
	MemoryContextSwitchTo(previous);
	repeats->largest_index =
		Max(repeats->largest_index, bytes_used(repeats) - before);
	return sketch;
}

topk_search *
topk_search_if_repeated(topk_repeats *repeats, Datum sketch, bool is_constant,
						MemoryContext parent)
{
	const uint8 *datum = (const uint8 *) DatumGetPointer(sketch);
	const topk_expanded *expanded = topk_expanded_of(sketch);

	/* No datum starts with zeros. */
	uint64 serial[] = {0, expanded ? expanded->serial : 0};
	topk_bytes identity =
		expanded ? (topk_bytes){(const uint8 *) serial, sizeof(serial)}
				 : (topk_bytes){datum, VARSIZE_ANY(datum)};

	/* A pointer into memory says nothing of what lies there. */
	if (VARATT_IS_EXTERNAL_INDIRECT(datum))
		return nullptr;

	outline wanted = outline_of(identity.data, identity.length);
	topk_sighting *sighting = find_sighting(repeats, &wanted, parent);

	if (!sighting->indexed && ++sighting->calls <= CALLS_BEFORE_INDEXING)
		return nullptr;
	if (!sighting->indexed)
		sighting->indexed = build_index(repeats, sketch, identity);
	else if (!is_constant &&
			 !topk_bytes_equal(identity, sighting->indexed->identity))
	{
		start_afresh(repeats, parent);
		return nullptr;
	}
	return &sighting->indexed->search;
}
