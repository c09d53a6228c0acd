/*
 * The sketches of many groups, within a limit on memory.
 *
 * A row for each of many builders in turn would miss the cache every time. So
 * a group's keys wait in its backlog, unless a whole page is of that group.
 * When the backlogs fill their buffer, each is counted if there is memory for
 * its builder, and else goes to the temporary file. What is left is counted
 * when the group is finished. Keys keep their order, so the bytes are always
 * those that the ordinary aggregate gives.
 *
 * Rows mostly come in time order, so old groups fall idle. A busy group takes
 * the memory of an idle one, whose builder is "parked" in the file. The file
 * then grows with the groups, and not with the rows.
 */
#ifndef TOPK_SCAN_GROUP_SKETCHES_H
#define TOPK_SCAN_GROUP_SKETCHES_H

#include "lib/ilist.h"

#include "pg/state/backlog.h"
#include "pg/state/state.h"

/* What all sketches of a node share. */
typedef struct topk_sketch_memory
{
	MemoryContext builders;
	size_t most_builder_bytes; /* one builder can take them past this */
	topk_spool *backlogs;	   /* nullptr if there is only one group */
	dlist_head in_memory; /* the sketches that have a state, oldest first */
	uint64 clock;		  /* ticks for each page */
} topk_sketch_memory;

/* What the sketches of one aggregate share. */
typedef struct topk_sketch_recipe
{
	topk_sketch_memory *memory;
	topk_codec *codec;
	NullableDatum sizing;
	bool is_slots;
	bool is_partial;
	Oid aggregate;
} topk_sketch_recipe;

/* Only the recipe has to be set, and the rest is zeros. */
typedef struct topk_group_sketch
{
	topk_stream backlog;
	const topk_sketch_recipe *recipe;
	topk_state *state;	 /* has the rows before the backlog, if any */
	topk_stream *parked; /* or has an image of its builder */
	uint64 counted_at;
	dlist_node link;
} topk_group_sketch;

/* With no bytes for backlogs, there must be one group, and it has no limit. */
extern void topk_init_sketch_memory(topk_sketch_memory *memory,
									size_t builder_bytes, size_t backlog_bytes);

/* Forgets all sketches, and deletes the file. */
extern void topk_clear_sketch_memory(topk_sketch_memory *memory);

/* Counts the backlog if it may. If so, the state can take rows directly. */
extern bool topk_catch_up(topk_group_sketch *sketch);

/* Gives the sketch or the partial state, or NULL if no row counted. */
extern NullableDatum topk_finish_group_sketch(topk_group_sketch *sketch);

#endif
