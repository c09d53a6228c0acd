/*
 * Keeping a hashed GROUP BY within its memory.
 *
 * The executor stops making groups when its hash table is full, but it cannot
 * stop those that it has made from growing. So all the topk states of one hash
 * table share a budget. A state that would grow past it is "spilled": its
 * builder stays as it is, and its further input goes to a temporary file. That
 * input is replayed, in order, when the state is finished. So the result has
 * the same bytes, and only one spilled state is at full size at a time.
 *
 * The limit is 4 times work_mem * hash_mem_multiplier. The states may grow to
 * twice that product, the file's buffers take three quarters of it, and the
 * executor may use all of it once more for new groups.
 *
 * Other plans have only one group in memory at a time, and need no budget.
 */
#ifndef TOPK_PG_BUDGET_H
#define TOPK_PG_BUDGET_H

#include "fmgr.h"

#include "pg/state/spool.h"
#include "sketch/builder.h"

typedef struct topk_budget topk_budget;

/* Where a state stands with its budget. Small states share one account. */
typedef struct topk_account
{
	topk_budget *budget;
	topk_spool *spool; /* nullptr until the state is spilled */
	topk_stream backlog;
} topk_account;

/*
 * For a new state of the aggregate being called. Returns nullptr unless it is
 * hashed.
 */
extern topk_account *topk_open_account(FunctionCallInfo fcinfo);

/*
 * To be called before a builder takes some bytes of input, or counts the rows
 * that wait in its batch. It may move the builder. Returns the account that the
 * state has from now on. If that is spilled, the builder must count no more.
 */
extern topk_account *topk_charge(topk_account *account, topk_builder *builder,
								 size_t input_bytes);

static inline bool
topk_is_spilled(const topk_account *account)
{
	return account && account->spool;
}

#endif
