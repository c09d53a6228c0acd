/* Between drafts and frames. */
#include "sketch/format/draft.h"

#include "sketch/table/table.h"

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

static bool
repeats_a_key(const topk_draft *draft, size_t key_bytes)
{
	topk_table seen;
	bool added = true;

	topk_table_init(&seen, TOPK_HASH_FAST);
	topk_table_reserve(&seen, draft->size, key_bytes);
	for (uint32_t i = 0; added && i < draft->size; i++)
	{
		topk_bytes key = draft->entries[i].key;

		topk_table_enter(&seen, key, topk_table_hash(&seen, key), 1, &added);
		topk_pace(i);
	}
	topk_table_free(&seen);
	return !added;
}

topk_status
topk_draft_map_keys(topk_draft *draft, const topk_key_map *map)
{
	size_t key_bytes = 0;

	if (!map)
		return topk_ok();
	for (uint32_t i = 0; i < draft->size; i++)
	{
		draft->entries[i].key = map->apply(map->context, draft->entries[i].key);
		key_bytes += draft->entries[i].key.length;
		if (key_bytes > TOPK_MAX_TABLE_BYTES)
			return topk_status_of(TOPK_TOO_LARGE);
		topk_pace(i);
	}
	return topk_status_of(draft->size > 1 && repeats_a_key(draft, key_bytes)
							  ? TOPK_REPEATED_KEY
							  : TOPK_OK);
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
