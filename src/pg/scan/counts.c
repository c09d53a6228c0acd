/* The accumulator of count(*) and count(value). */
#include "postgres.h"

#include "pg/scan/accumulators.h"

static void
add(topk_accumulator *self, topk_rows *rows, const topk_grouping *groups)
{
	uint16 room[TOPK_MOST_ROWS];
	topk_selection counted = rows->selection;

	if (self->arguments && rows->columns[0]->has_nulls)
	{
		counted = topk_copy_selection(room, counted);
		topk_drop_nulls(rows->columns[0], &counted);
	}
	if (groups->only)
		*(int64 *) topk_state_in(groups->only, self) += counted.count;
	else
		for (int i = 0; i < counted.count; i++)
			++*(int64 *) topk_state_in(groups->of[counted.rows[i]], self);
}

static NullableDatum
finish(topk_accumulator *self, void *state)
{
	return (NullableDatum){Int64GetDatum(*(int64 *) state)};
}

topk_accumulator *
topk_count_accumulator(const topk_call *call)
{
	topk_accumulator *self = palloc(sizeof(*self));

	*self = (topk_accumulator){nullptr, add, finish, call->arguments,
							   sizeof(int64)};
	return self;
}
