/* Between drafts and frames. */
#include "sketch/format/draft.h"

topk_draft
topk_draft_create(const topk_facts *facts, size_t room)
{
	return (topk_draft){.facts = *facts,
						.kind = TOPK_NO_BYTES,
						.entries =
							topk_host_allocate(room * sizeof(topk_entry))};
}

void
topk_draft_free(topk_draft *draft)
{
	topk_host_free(draft->entries);
}

topk_status
topk_draft_from_view(topk_draft *draft, topk_view view)
{
	topk_entry entry;

	*draft = topk_draft_create(&view.header.facts, view.remaining);
	draft->kind = view.kind;
	while (topk_view_next(&view, &entry))
		draft->entries[draft->size++] = entry;
	return view.status;
}

void
topk_draft_map_keys(topk_draft *draft, const topk_key_map *map)
{
	for (uint32_t i = 0; map && i < draft->size; i++)
	{
		draft->entries[i].key = map->apply(map->context, draft->entries[i].key);
		topk_pace(i);
	}
}

topk_header
topk_draft_header(const topk_draft *draft)
{
	return topk_header_for(&draft->facts, draft->kind, draft->entries,
						   draft->size);
}

topk_status
topk_draft_write(const topk_draft *draft, topk_bytes prefix, topk_bytes *result)
{
	topk_header header = topk_draft_header(draft);

	if (header.frame_bytes > TOPK_MAX_FRAME_BYTES)
		return topk_status_of(TOPK_TOO_LARGE);

	size_t length = prefix.length + header.frame_bytes;
	uint8_t *bytes = topk_host_allocate_result(length);

	memcpy(bytes, prefix.data, prefix.length);
	topk_frame_write(bytes + prefix.length, &header, draft->kind,
					 draft->entries);
	*result = (topk_bytes){bytes, length};
	return topk_ok();
}
