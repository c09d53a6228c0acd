/* Cutting a selection where its computed values have taken enough memory. */
#include "postgres.h"

#include "pg/scan/projection.h"

constexpr size_t MOST_VALUE_BYTES = 64 << 10;

struct topk_projection
{
	List *operands;
	List *by_row; /* those of them that go through the executor */
	MemoryContext values;
	const topk_column **columns;
};

topk_projection *
topk_plan_projection(topk_scope *scope, List *expressions)
{
	topk_projection *projection = palloc0(sizeof(*projection));
	ListCell *cell;

	projection->columns = palloc(list_length(expressions) * sizeof(void *));
	foreach (cell, expressions)
	{
		topk_operand *operand = topk_plan_operand(scope, lfirst(cell));

		projection->operands = lappend(projection->operands, operand);
		if (operand->program)
			projection->by_row = lappend(projection->by_row, operand);
	}
	if (projection->by_row)
		projection->values = AllocSetContextCreate(
			CurrentMemoryContext, "topk projection", ALLOCSET_DEFAULT_SIZES);
	return projection;
}

/* Returns how many rows it took. */
static int
evaluate_by_row(topk_projection *projection, topk_selection rows)
{
	MemoryContext previous = MemoryContextSwitchTo(projection->values);
	int taken = 0;
	ListCell *cell;

	MemoryContextReset(projection->values);
	foreach (cell, projection->by_row)
		((topk_operand *) lfirst(cell))->result->has_nulls = false;
	for (; taken < rows.count &&
		   projection->values->mem_allocated <= MOST_VALUE_BYTES;
		 taken++)
		foreach (cell, projection->by_row)
		{
			topk_operand *operand = lfirst(cell);

			topk_column_set(operand->result, rows.rows[taken],
							topk_evaluate_row(operand, rows.rows[taken]));
		}
	MemoryContextSwitchTo(previous);
	return taken;
}

void
topk_project(topk_projection *projection, topk_selection *rest,
			 topk_rows *result)
{
	int taken =
		projection->by_row ? evaluate_by_row(projection, *rest) : rest->count;
	ListCell *cell;

	result->columns = projection->columns;
	result->selection = (topk_selection){rest->rows, taken};
	*rest = (topk_selection){rest->rows + taken, rest->count - taken};
	foreach (cell, projection->operands)
	{
		topk_operand *operand = lfirst(cell);

		projection->columns[foreach_current_index(cell)] =
			operand->program ? operand->result
							 : topk_evaluate(operand, result->selection);
	}
}
