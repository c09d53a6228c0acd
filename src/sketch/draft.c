/* The edits that need order but no hashing: cut, resize and forget. */
#include "draft.h"

#include "sort.h"

topk_draft
topk_draft_create(const topk_facts *facts, size_t room)
{
	return (topk_draft){*facts, 0,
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
	while (topk_view_next(&view, &entry))
		draft->entries[draft->size++] = entry;
	return view.status;
}

/*
 * The cut of Agarwal et al.: every entry gives up the count of the first one
 * that does not fit. More than `limit` entries pay, so the invariant holds.
 */
static void
cut(topk_draft *draft)
{
	uint32_t limit = topk_key_limit(&draft->facts);

	if (draft->size <= limit)
		return;

	uint64_t amount = draft->entries[limit].stored;
	bool keeps_lower = draft->facts.algorithm == TOPK_SPACE_SAVING;

	draft->facts.error += amount;
	for (draft->size = 0; draft->size < limit; draft->size++)
	{
		topk_entry *entry = &draft->entries[draft->size];

		/* Only a damaged frame has a smaller count ahead of the cut. */
		entry->stored -= entry->stored < amount ? entry->stored : amount;
		if (!keeps_lower)
			entry->lower = entry->stored;
		if (entry->lower == 0)
			break;
	}
}

void
topk_draft_settle(topk_draft *draft)
{
	topk_sort(draft->entries, draft->size, topk_key_limit(&draft->facts) + 1);
	cut(draft);
}

topk_status
topk_draft_resize(topk_draft *draft, uint32_t capacity)
{
	uint64_t stored = 0;
	uint64_t allowance;

	draft->facts.capacity = capacity;
	cut(draft);
	for (uint32_t i = 0; i < draft->size; i++)
		stored += draft->entries[i].stored;
	if (!topk_stored_allowance(&draft->facts, &allowance) || stored > allowance)
		return topk_status_of(TOPK_TOO_FINE);
	return topk_ok();
}

void
topk_draft_forget(topk_draft *draft, topk_bytes key)
{
	uint32_t kept = 0;

	for (uint32_t i = 0; i < draft->size; i++)
		if (!topk_bytes_equal(draft->entries[i].key, key))
			draft->entries[kept++] = draft->entries[i];
	draft->size = kept;
}
