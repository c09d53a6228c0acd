/* Deciding which groups have a builder in memory. */
#include "postgres.h"

#include "utils/memutils.h"

#include "pg/scan/group_sketches.h"
#include "pg/value/value.h"

/*
 * A group with less than this in its backlog is not worth parking another for.
 */
constexpr size_t BUSY_BACKLOG_BYTES = 32 << 10;

/* Parking copies a builder, and a block of the file has a limit too. */
constexpr size_t LARGEST_PARKED_BUILDER = 64 << 20;

static void
before_writing(topk_stream *backlog)
{
	topk_catch_up((topk_group_sketch *) backlog);
}

void
topk_init_sketch_memory(topk_sketch_memory *memory, size_t builder_bytes,
						size_t backlog_bytes)
{
	*memory = (topk_sketch_memory){
		.most_builder_bytes = backlog_bytes > 0 ? builder_bytes : SIZE_MAX};
	memory->builders = AllocSetContextCreate(
		CurrentMemoryContext, "topk builders", ALLOCSET_SMALL_SIZES);
	if (backlog_bytes > 0)
		memory->backlogs = topk_spool_create(backlog_bytes, before_writing);
}

void
topk_clear_sketch_memory(topk_sketch_memory *memory)
{
	if (memory->backlogs)
		topk_spool_clear(memory->backlogs);
	MemoryContextReset(memory->builders);
	dlist_init(&memory->in_memory);
}

static void
start_state(topk_group_sketch *sketch, MemoryContext context)
{
	const topk_sketch_recipe *recipe = sketch->recipe;
	MemoryContext previous = MemoryContextSwitchTo(context);

	sketch->state = topk_state_for_row(nullptr, recipe->sizing,
									   recipe->is_slots, recipe->codec);
	MemoryContextSwitchTo(previous);
}

static bool
is_full(const topk_sketch_memory *memory)
{
	return memory->builders->mem_allocated > memory->most_builder_bytes;
}

static bool
is_busy(const topk_group_sketch *sketch)
{
	return topk_stream_waiting_bytes(&sketch->backlog) >= BUSY_BACKLOG_BYTES;
}

static void
park(topk_group_sketch *sketch, topk_sketch_memory *memory)
{
	topk_builder *builder = &sketch->state->builder;
	uint8 *image = palloc(topk_builder_save(builder, nullptr));

	sketch->parked =
		MemoryContextAllocZero(memory->builders, sizeof(topk_stream));
	topk_spool_write(memory->backlogs, sketch->parked,
					 (topk_bytes){image, topk_builder_save(builder, image)});
	pfree(image);
	topk_builder_free(builder);
	pfree(sketch->state);
	sketch->state = nullptr;
}

static void
restore(void *builder, topk_bytes image)
{
	topk_builder_free(builder);
	topk_builder_restore(builder, image.data);
}

/* If the oldest sketch is not idle, the next try will be with another. */
static bool
park_oldest(topk_sketch_memory *memory)
{
	if (dlist_is_empty(&memory->in_memory))
		return false;

	topk_group_sketch *oldest = dlist_container(
		topk_group_sketch, link, dlist_pop_head_node(&memory->in_memory));
	bool is_idle = !is_busy(oldest) && oldest->counted_at < memory->clock;

	if (is_idle &&
		topk_builder_bytes(&oldest->state->builder) <= LARGEST_PARKED_BUILDER)
		park(oldest, memory);
	else
		dlist_push_tail(&memory->in_memory, &oldest->link);
	return oldest->parked != nullptr;
}

bool
topk_catch_up(topk_group_sketch *sketch)
{
	topk_sketch_memory *memory = sketch->recipe->memory;

	if (sketch->parked || topk_stream_is_in_file(&sketch->backlog))
		return false;
	while (is_full(memory))
		if (!is_busy(sketch) || !park_oldest(memory))
			return false;
	if (!sketch->state)
	{
		start_state(sketch, memory->builders);
		dlist_push_tail(&memory->in_memory, &sketch->link);
	}
	sketch->counted_at = memory->clock;
	topk_stream_drain(&sketch->backlog, topk_backlog_replay,
					  &sketch->state->builder);
	return true;
}

NullableDatum
topk_finish_group_sketch(topk_group_sketch *sketch)
{
	const topk_sketch_recipe *recipe = sketch->recipe;
	topk_spool *spool = recipe->memory->backlogs;

	if (!sketch->state && !sketch->parked &&
		topk_stream_is_empty(&sketch->backlog))
		return (NullableDatum){.isnull = true};
	if (!sketch->state)
		start_state(sketch, CurrentMemoryContext);
	if (sketch->parked)
		topk_spool_read(spool, sketch->parked, restore,
						&sketch->state->builder);
	if (spool)
		topk_spool_read(spool, &sketch->backlog, topk_backlog_replay,
						&sketch->state->builder);

	Datum result = recipe->is_partial
					   ? topk_state_to_partial(sketch->state)
					   : topk_make_value(topk_state_to_frame(sketch->state),
										 recipe->aggregate);

	topk_builder_free(&sketch->state->builder);
	return (NullableDatum){result};
}
