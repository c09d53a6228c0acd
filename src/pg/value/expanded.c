/* Making an expanded object, and flattening it. */
#include "postgres.h"

#include "utils/memutils.h"

#include "pg/value/expanded.h"
#include "sketch/format/packed.h"

static Size
flat_size(ExpandedObjectHeader *header)
{
	topk_expanded *sketch = (topk_expanded *) header;
	MemoryContext previous = MemoryContextSwitchTo(header->eoh_context);

	if (!sketch->packed.data)
		sketch->packed = topk_pack(sketch->frame);
	MemoryContextSwitchTo(previous);
	return VARHDRSZ + sketch->packed.length;
}

static void
flatten(ExpandedObjectHeader *header, void *result, Size bytes)
{
	SET_VARSIZE(result, bytes);
	memcpy(VARDATA(result), ((topk_expanded *) header)->packed.data,
		   bytes - VARHDRSZ);
}

Datum
topk_expand(topk_bytes frame)
{
	static const ExpandedObjectMethods methods = {flat_size, flatten};
	static uint64 made = 0;
	MemoryContext context = AllocSetContextCreate(
		CurrentMemoryContext, "topk sketch", ALLOCSET_START_SMALL_SIZES);
	topk_expanded *sketch =
		MemoryContextAlloc(context, sizeof(*sketch) + frame.length);

	*sketch = (topk_expanded){
		.serial = ++made,
		.frame = {memcpy(sketch + 1, frame.data, frame.length), frame.length}};
	EOH_init_header(&sketch->header, &methods, context);

	/* Before version 16, an Aggregate flattens a result that lies elsewhere. */
	return PointerGetDatum(topk_copy_block(sketch->header.eoh_rw_ptr,
										   EXPANDED_POINTER_SIZE,
										   EXPANDED_POINTER_SIZE));
}
