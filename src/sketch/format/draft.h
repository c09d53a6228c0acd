/*
 * A draft is a sketch as a plain array of entries, on its way to or from a
 * frame. The keys and the kind are borrowed, and must outlive it.
 */
#ifndef TOPK_DRAFT_H
#define TOPK_DRAFT_H

#include "sketch/format/view.h"

typedef struct topk_draft
{
	topk_facts facts;
	topk_bytes kind;
	uint32_t size;
	topk_entry *entries;
} topk_draft;

/* A draft with no entries yet, and room for some. */
extern topk_draft topk_draft_create(const topk_facts *facts, size_t room);
extern void topk_draft_free(topk_draft *draft);

/* The caller frees the draft, whatever the status. */
extern topk_status topk_draft_from_view(topk_draft *draft, topk_view view);

/* Does nothing if the map is nullptr. Fails if two keys come out as one. */
extern topk_status topk_draft_map_keys(topk_draft *draft,
									   const topk_key_map *map);

/* The header of the frame that would hold the draft. */
extern topk_header topk_draft_header(const topk_draft *draft);

/* Writes a prefix, and then a frame of the entries in their present order. */
extern topk_status topk_draft_write(const topk_draft *draft, topk_bytes prefix,
									topk_bytes *result);

#endif
