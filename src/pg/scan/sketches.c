/* The accumulator of topk_agg and topk_space_saving_agg. */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "utils/fmgroids.h"

#include "pg/scan/accumulators.h"
#include "pg/scan/counted_keys.h"
#include "pg/scan/operands.h"

typedef struct sketcher
{
	topk_accumulator base;
	MemoryContext scratch;
	Expr *key;
	Oid collation;
	int sizing_column;
	bool is_weighted; /* the weight's column is then the next */

	/* These two are completed at the first row that counts. */
	topk_sketch_recipe recipe;
	topk_key_maker *keys;
} sketcher;

static void
start(topk_accumulator *base, void *state)
{
	((topk_group_sketch *) state)->recipe = &((sketcher *) base)->recipe;
}

/* Drops the rows that do not count, and sets the weights of the others. */
static void
weigh(const sketcher *self, const topk_column **columns, topk_selection *rows,
	  topk_row *weighed)
{
	int kept = 0;

	if (!topk_key_has_fields(self->key))
		topk_drop_nulls(columns[0], rows);
	if (!self->is_weighted)
	{
		for (int i = 0; i < rows->count; i++)
			weighed[i].weight = 1;
		return;
	}
	for (int i = 0; i < rows->count; i++)
	{
		int row = rows->rows[kept] = rows->rows[i];

		weighed[kept].weight = topk_row_weight(
			false, topk_column_value(columns[self->sizing_column + 1], row));
		kept += weighed[kept].weight > 0;
	}
	rows->count = kept;
}

static void
add_to_backlogs(sketcher *self, const topk_grouping *groups,
				topk_selection rows, const topk_row *keyed, topk_bytes ahead)
{
	topk_spool *spool = self->recipe.memory->backlogs;
	size_t bytes_a_row = ahead.length / rows.count + 1;

	for (int i = 0; i < rows.count; i++)
	{
		topk_group_sketch *sketch =
			topk_state_in(topk_group_of(groups, rows.rows[i]), &self->base);

		topk_prefetch_some(&ahead, bytes_a_row);
		topk_backlog_add_row(spool, &sketch->backlog,
							 (topk_bytes){keyed[i].key, keyed[i].key_length},
							 keyed[i].weight);
	}
}

static void
add(topk_accumulator *base, topk_rows *rows, const topk_grouping *groups)
{
	sketcher *self = (sketcher *) base;
	topk_group_sketch *only =
		groups->only ? topk_state_in(groups->only, base) : nullptr;
	uint16 room[TOPK_MOST_ROWS];
	topk_selection rest = topk_copy_selection(room, rows->selection);
	topk_row weighed[TOPK_MOST_ROWS];

	weigh(self, rows->columns, &rest, weighed);
	if (rest.count > 0 && !self->keys)
	{
		MemoryContext previous =
			MemoryContextSwitchTo(GetMemoryChunkContext(self));

		self->keys =
			topk_key_maker_create(self->key, self->collation, self->scratch);
		self->recipe.codec = self->keys->codec;
		self->recipe.sizing =
			topk_column_value(rows->columns[self->sizing_column], rest.rows[0]);
		MemoryContextSwitchTo(previous);
	}
	for (topk_row *keyed = weighed; rest.count > 0;)
	{
		int count = topk_make_keys(self->keys, rows->columns, rest, keyed);

		TOPK_ASSERT(count > 0);
		if (only && topk_catch_up(only))
			topk_state_add_many(only->state, keyed, count, rows->ahead);
		else
			add_to_backlogs(self, groups, (topk_selection){rest.rows, count},
							keyed, rows->ahead);
		rows->ahead = TOPK_NO_BYTES;
		rest = (topk_selection){rest.rows + count, rest.count - count};
		keyed += count;
	}
	topk_tidy(self->scratch);
}

static NullableDatum
finish(topk_accumulator *base, void *state)
{
	return topk_finish_group_sketch(state);
}

/* Integers of all sizes give the same keys. */
static Expr *
without_widening(Expr *key)
{
	const FuncExpr *cast = (const FuncExpr *) key;

	return IsA(key, FuncExpr) &&
				   (cast->funcid == F_INT8_INT2 || cast->funcid == F_INT8_INT4)
			   ? linitial(cast->args)
			   : key;
}

topk_accumulator *
topk_sketch_accumulator(const topk_call *call, bool is_slots,
						topk_sketch_memory *memory)
{
	sketcher *self = palloc(sizeof(*self));
	Expr *key = without_widening(linitial(call->arguments));
	List *columns = topk_key_columns(key);
	List *others = list_copy_tail(call->arguments, 1);

	if (!others)
		others = list_make1(makeConst(FLOAT8OID, -1, InvalidOid, sizeof(float8),
									  TOPK_DEFAULT_SIZING.value, false,
									  FLOAT8PASSBYVAL));
	*self = (sketcher){
		.base = {start, add, finish, list_concat_copy(columns, others),
				 sizeof(topk_group_sketch)},
		.recipe = {memory, .is_slots = is_slots,
				   .is_partial =
					   DO_AGGSPLIT_SKIPFINAL(call->aggregate->aggsplit),
				   .aggregate = call->aggregate->aggfnoid},
		.scratch = call->scratch,
		.key = key,
		.collation = call->aggregate->inputcollid,

		.sizing_column = list_length(columns),
		.is_weighted = list_length(others) > 1};
	return &self->base;
}
