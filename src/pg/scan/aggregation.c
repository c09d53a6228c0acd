/* The passes of an aggregation, and the shares of its memory. */
#include "postgres.h"

#include "executor/nodeHash.h"
#include "nodes/makefuncs.h"

#include "pg/scan/accumulators.h"
#include "pg/scan/aggregation.h"
#include "pg/scan/conditions.h"
#include "pg/scan/overflow.h"
#include "pg/scan/projection.h"
#include "pg/scan/role.h"

/* In eighths of work_mem * hash_mem_multiplier. The rest is slack. */
constexpr int GROUPS_SHARE = 6;
constexpr int OVERFLOW_SHARE = 2;
constexpr int BACKLOGS_SHARE = 9;
constexpr int BUILDERS_SHARE = 12;

typedef struct aggregate
{
	topk_condition *filter; /* nullptr if it has none */
	topk_projection *arguments;
	topk_accumulator *accumulator;
} aggregate;

struct topk_aggregation
{
	topk_sink sink;
	topk_scope *scope;
	MemoryContext memory; /* holds all that follows */
	MemoryContext pass_memory;
	int input_columns;
	List *aggregates;
	topk_group_shape shape;
	topk_sketch_memory sketches;
	topk_overflow *overflow; /* nullptr until it is needed */

	topk_groups *groups;
	bool is_giving; /* whether this pass has had all its rows */
	topk_group *next;
	topk_usage usage;
};

static size_t
share_of_memory(int eighths)
{
	return get_hash_memory_limit() / 8 * eighths;
}

size_t
topk_groups_per_pass(void)
{
	return topk_most_groups(share_of_memory(GROUPS_SHARE));
}

static topk_accumulator *
create_accumulator(topk_aggregation *self, topk_role role,
				   const topk_call *call)
{
	if (topk_is_ours(role))
		return topk_sketch_accumulator(call, role == TOPK_SPACE_SAVING_AGG,
									   &self->sketches);
	return role == TOPK_COUNT ? topk_count_accumulator(call)
							  : topk_measure_accumulator(call);
}

static void
plan_aggregate(topk_aggregation *self, const Aggref *aggref, topk_role role,
			   List *expressions)
{
	aggregate *planned = palloc0(sizeof(*planned));
	topk_call call = {aggref, list_copy_tail(expressions, 1), self->pass_memory,
					  topk_scratch(self->scope)};

	if (aggref->aggfilter)
		planned->filter = topk_plan_clauses(
			self->scope, make_ands_implicit(linitial(expressions)));
	planned->accumulator = create_accumulator(self, role, &call);
	planned->arguments =
		topk_plan_projection(self->scope, planned->accumulator->arguments);
	planned->accumulator->state_offset = self->shape.bytes;
	self->shape.bytes += MAXALIGN(planned->accumulator->state_bytes);
	self->aggregates = lappend(self->aggregates, planned);
}

static topk_group_shape
shape_of_groups(const topk_task *task, TupleDesc input, Bitmapset *shown)
{
	List *columns = list_copy(task->keys);

	for (int i = -1; (i = bms_next_member(shown, i)) >= 0;)
		columns = list_append_unique_int(columns, i);
	return (topk_group_shape){input, columns, task->equalities,
							  sizeof(topk_group) +
								  list_length(columns) * sizeof(NullableDatum)};
}

static void
find_groups(topk_aggregation *self, const topk_rows *rows, topk_grouping *found)
{
	ListCell *cell;

	topk_find_groups(self->groups, rows, found);
	for (topk_group *group = found->first_new; group; group = group->next)
		foreach (cell, self->aggregates)
		{
			topk_accumulator *accumulator =
				((aggregate *) lfirst(cell))->accumulator;

			if (accumulator->start)
				accumulator->start(accumulator,
								   topk_state_in(group, accumulator));
		}
}

static void
begin_pass(topk_aggregation *self)
{
	topk_clear_sketch_memory(&self->sketches);
	MemoryContextReset(self->pass_memory);

	MemoryContext previous = MemoryContextSwitchTo(self->pass_memory);

	self->groups =
		topk_groups_create(&self->shape, share_of_memory(GROUPS_SHARE),
						   ++self->usage.passes, topk_scratch(self->scope));
	self->is_giving = false;
	MemoryContextSwitchTo(previous);
}

static void
take_rows(topk_sink *sink, topk_rows *rows)
{
	topk_aggregate_rows((topk_aggregation *) sink, rows);
}

topk_aggregation *
topk_begin_aggregation(const topk_task *task, topk_scope *scope,
					   Bitmapset *shown)
{
	TupleDesc columns = scope->node->ss_ScanTupleSlot->tts_tupleDescriptor;
	MemoryContext memory =
		AllocSetContextCreate(scope->node->ps.state->es_query_cxt,
							  "topk aggregation", ALLOCSET_SMALL_SIZES);
	MemoryContext previous = MemoryContextSwitchTo(memory);
	topk_aggregation *self = palloc(sizeof(*self));

	*self = (topk_aggregation){{take_rows},
							   scope,
							   memory,
							   .input_columns = columns->natts -
												list_length(task->aggregates),
							   .shape = shape_of_groups(task, columns, shown)};
	self->pass_memory =
		AllocSetContextCreate(memory, "topk groups", ALLOCSET_SMALL_SIZES);
	topk_init_sketch_memory(&self->sketches, share_of_memory(BUILDERS_SHARE),
							task->keys ? share_of_memory(BACKLOGS_SHARE) : 0);
	topk_open_scope(scope);
	for (int i = 0; i < list_length(task->aggregates); i++)
		plan_aggregate(self, list_nth(task->aggregates, i),
					   list_nth_int(task->roles, i),
					   list_nth(task->expressions, i));
	MemoryContextSwitchTo(previous);
	begin_pass(self);

	/* With no GROUP BY there is a group even if there are no rows. */
	if (!task->is_grouped)
		find_groups(self, &(topk_rows){.selection = {&(uint16){0}, 1}},
					&(topk_grouping){});
	return self;
}

static void
set_aside(topk_aggregation *self, topk_rows *rows,
		  const topk_grouping *grouping)
{
	MemoryContext previous = MemoryContextSwitchTo(self->memory);

	if (!self->overflow)
		self->overflow =
			topk_overflow_create(self->shape.input, self->input_columns,
								 share_of_memory(OVERFLOW_SHARE));
	MemoryContextSwitchTo(previous);
	topk_set_aside(self->overflow, rows, grouping);
}

static void
accumulate(const aggregate *planned, topk_rows *rows,
		   const topk_grouping *grouping)
{
	uint16 room[TOPK_MOST_ROWS];
	topk_selection rest = rows->selection;
	topk_rows arguments = {.ahead = rows->ahead};

	if (planned->filter)
	{
		rest = topk_copy_selection(room, rest);
		topk_apply_condition(planned->filter, &rest);
	}
	while (rest.count > 0)
	{
		topk_project(planned->arguments, &rest, &arguments);
		planned->accumulator->add(planned->accumulator, &arguments, grouping);
	}
	rows->ahead = arguments.ahead;
}

void
topk_aggregate_rows(topk_aggregation *self, topk_rows *rows)
{
	topk_grouping grouping;
	ListCell *cell;

	self->scope->columns = rows->columns;
	self->sketches.clock++;
	find_groups(self, rows, &grouping);
	if (grouping.left_out > 0)
		set_aside(self, rows, &grouping);
	foreach (cell, self->aggregates)
		accumulate(lfirst(cell), rows, &grouping);
	rows->selection.count = 0;
}

static void
note_usage(topk_aggregation *self)
{
	topk_spool *spools[] = {self->sketches.backlogs,
							self->overflow ? topk_overflow_spool(self->overflow)
										   : nullptr};
	uint64 memory_bytes = MemoryContextMemAllocated(self->memory, true);
	uint64 file_bytes = 0;

	for (size_t i = 0; i < lengthof(spools); i++)
		if (spools[i])
		{
			memory_bytes -= topk_spool_unused_bytes(spools[i]);
			file_bytes += topk_spool_file_bytes(spools[i]);
		}
	self->usage.memory_bytes = Max(self->usage.memory_bytes, memory_bytes);
	self->usage.file_bytes = Max(self->usage.file_bytes, file_bytes);
}

static void
give_group(topk_aggregation *self, topk_group *group)
{
	TupleTableSlot *slot = self->scope->node->ss_ScanTupleSlot;
	MemoryContext previous = MemoryContextSwitchTo(topk_scratch(self->scope));
	ListCell *cell;

	foreach (cell, self->shape.columns)
	{
		slot->tts_values[lfirst_int(cell)] =
			group->values[foreach_current_index(cell)].value;
		slot->tts_isnull[lfirst_int(cell)] =
			group->values[foreach_current_index(cell)].isnull;
	}
	foreach (cell, self->aggregates)
	{
		topk_accumulator *accumulator =
			((aggregate *) lfirst(cell))->accumulator;
		NullableDatum result =
			accumulator->finish(accumulator, topk_state_in(group, accumulator));

		slot->tts_values[self->input_columns + foreach_current_index(cell)] =
			result.value;
		slot->tts_isnull[self->input_columns + foreach_current_index(cell)] =
			result.isnull;
	}
	MemoryContextSwitchTo(previous);
}

bool
topk_next_group(topk_aggregation *self)
{
	if (self->is_giving && !self->next)
	{
		if (!self->overflow || !topk_end_pass(self->overflow))
			return false;
		note_usage(self);
		begin_pass(self);
		topk_replay_part(self->overflow, &self->sink);
	}
	if (!self->is_giving)
	{
		note_usage(self);
		self->is_giving = true;
		self->next = topk_first_group(self->groups);
		if (!self->next)
			return false;
	}
	give_group(self, self->next);
	self->next = self->next->next;
	self->usage.groups++;
	return true;
}

topk_usage
topk_end_aggregation(topk_aggregation *self)
{
	topk_usage usage = self->usage;

	topk_clear_sketch_memory(&self->sketches);
	if (self->overflow)
		topk_spool_clear(topk_overflow_spool(self->overflow));
	MemoryContextDelete(self->memory);
	return usage;
}
