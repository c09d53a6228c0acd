/* An index over a sketch's keys, for callers that look up many of them. */
#ifndef TOPK_INDEX_H
#define TOPK_INDEX_H

#include "sketch/format/view.h"
#include "sketch/table/table.h"

/* It has copies of the keys, and does not need the frame. */
typedef struct topk_index
{
	topk_table table;
	topk_range *ranges; /* by position in the table; 0 for a key not held */
} topk_index;

/* Nothing frees an index but the host, which reclaims its memory. */
extern topk_status topk_index_build(topk_index *index, const topk_view *view);

extern topk_range topk_index_bounds(const topk_index *index, topk_bytes key);

#endif
