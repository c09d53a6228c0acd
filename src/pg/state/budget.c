/* Finding a hash table's budget, and deciding what a state may do under it. */
#include "postgres.h"

#include "executor/executor.h"
#include "miscadmin.h"
#include "utils/memutils.h"

#include "pg/errors.h"
#include "pg/state/budget.h"

/*
 * A builder that passes this size moves out of the executor's memory context.
 * If the executor saw it grow, it would write all rows of later groups to its
 * own files, whole, and hash them again. That costs several times our spilling.
 */
constexpr int LARGEST_SMALL_BUILDER = 4096;

/* Merging a frame can take this many times its size. */
constexpr int GROWTH_PER_INPUT_BYTE = 8;

struct topk_budget
{
	MemoryContext executors; /* holds the states, and the small builders */
	MemoryContext builders;	 /* holds the large ones */
	MemoryContext buffers;	 /* holds the spool */
	size_t unit;			 /* work_mem * hash_mem_multiplier */
	topk_spool *spool;
	topk_account for_small_states;
};

/* Runs when the hash table is emptied. After an error, the query cleans up. */
static void
release(Datum argument)
{
	topk_budget *budget = (topk_budget *) DatumGetPointer(argument);

	if (budget->spool)
		topk_spool_clear(budget->spool);
	MemoryContextDelete(budget->builders);
	MemoryContextDelete(budget->buffers);
}

static topk_budget *
create_budget(ExprContext *table)
{
	MemoryContext query = table->ecxt_per_query_memory;
	topk_budget *budget =
		MemoryContextAlloc(table->ecxt_per_tuple_memory, sizeof(*budget));

	*budget = (topk_budget){.executors = table->ecxt_per_tuple_memory,
							.unit = get_hash_memory_limit(),
							.for_small_states.budget = budget};
	budget->builders =
		AllocSetContextCreate(query, "topk builders", ALLOCSET_SMALL_SIZES);
	budget->buffers =
		AllocSetContextCreate(query, "topk spool", ALLOCSET_SMALL_SIZES);
	RegisterExprContextCallback(table, release, PointerGetDatum(budget));
	return budget;
}

/*
 * The executor has no field for us. So we find the budget again as the argument
 * of the callback that will release it.
 */
topk_account *
topk_open_account(FunctionCallInfo fcinfo)
{
	AggState *node = (AggState *) fcinfo->context;

	if (!IsA(node, AggState) || node->curaggcontext != node->hashcontext)
		return nullptr;
	for (ExprContext_CB *callback = node->hashcontext->ecxt_callbacks; callback;
		 callback = callback->next)
		if (callback->function == release)
			return &((topk_budget *) DatumGetPointer(callback->arg))
						->for_small_states;
	return &create_budget(node->hashcontext)->for_small_states;
}

static topk_account *
own_account(topk_account *account)
{
	topk_budget *budget = account->budget;

	if (account != &budget->for_small_states)
		return account;
	account = MemoryContextAllocZero(budget->executors, sizeof(*account));
	account->budget = budget;
	return account;
}

static topk_account *
spill(topk_account *account)
{
	topk_budget *budget = account->budget;

	if (!budget->spool)
	{
		MemoryContext previous = MemoryContextSwitchTo(budget->buffers);

		budget->spool = topk_spool_create(budget->unit / 4 * 3, nullptr);
		MemoryContextSwitchTo(previous);
	}
	account = own_account(account);
	account->spool = budget->spool;
	return account;
}

static topk_account *
move_out(topk_account *account, topk_builder *builder)
{
	topk_builder moved;

	topk_check(topk_builder_pause(builder));

	MemoryContext previous = MemoryContextSwitchTo(account->budget->builders);

	topk_builder_copy(&moved, builder);
	MemoryContextSwitchTo(previous);
	topk_builder_free(builder);
	*builder = moved;
	return own_account(account);
}

topk_account *
topk_charge(topk_account *account, topk_builder *builder, size_t input_bytes)
{
	topk_budget *budget = account->budget;
	size_t growth =
		topk_builder_bytes(builder) + GROWTH_PER_INPUT_BYTE * input_bytes;
	size_t used =
		budget->executors->mem_allocated + budget->builders->mem_allocated;

	if ((used + growth) / 2 > budget->unit)
		return spill(account);
	if (account == &budget->for_small_states && growth > LARGEST_SMALL_BUILDER)
		return move_out(account, builder);
	return account;
}
