/* The input that a spilled state has yet to take: rows, or frames to merge. */
#ifndef TOPK_PG_BACKLOG_H
#define TOPK_PG_BACKLOG_H

#include "pg/state/budget.h"

extern void topk_backlog_add_row(topk_account *account, topk_bytes key,
								 uint64 weight);
extern void topk_backlog_add_frame(topk_account *account, topk_bytes frame);

/* Gives all of the backlog to a builder. The backlog stays as it is. */
extern void topk_backlog_replay(topk_account *account, topk_builder *builder);

#endif
