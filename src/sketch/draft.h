/*
 * A sketch on its way to a frame: the facts and a plain array of entries.
 *
 * The keys are borrowed from a table or a frame, which must outlive the draft
 * and which nothing here changes.
 */
#ifndef TOPK_DRAFT_H
#define TOPK_DRAFT_H

#include "view.h"

typedef struct topk_draft
{
	topk_facts facts;
	uint32_t size;
	topk_entry *entries;
} topk_draft;

/* A draft with no entries yet, and room for some. */
extern topk_draft topk_draft_create(const topk_facts *facts, size_t room);
extern void topk_draft_free(topk_draft *draft);

/* Creates the draft even where it fails. */
extern topk_status topk_draft_from_view(topk_draft *draft, topk_view view);

/* Sorts the entries and cuts them to the key limit, ready for a frame. */
extern void topk_draft_settle(topk_draft *draft);

/* These two take a settled draft and leave it so. */
extern topk_status topk_draft_resize(topk_draft *draft, uint32_t capacity);
extern void topk_draft_forget(topk_draft *draft, topk_bytes key);

/* The lower bound that proves a key to be in the true top n. */
static inline uint64_t
topk_draft_bar(const topk_draft *draft, uint32_t n)
{
	return (draft->size > n ? draft->entries[n].stored : 0) +
		   draft->facts.error;
}

static inline topk_header
topk_draft_header(const topk_draft *draft)
{
	return topk_header_for(&draft->facts, draft->entries, draft->size);
}

#endif
