/* What the planner hook needs to recognize our aggregates. */
#ifndef TOPK_PG_AGGREGATES_H
#define TOPK_PG_AGGREGATES_H

#include "fmgr.h"

/* Takes (state, key [, n or epsilon [, weight]]). */
extern PGDLLEXPORT Datum topk_step(PG_FUNCTION_ARGS);

/* Takes (state, key, slots [, weight]). */
extern PGDLLEXPORT Datum topk_space_saving_step(PG_FUNCTION_ARGS);

extern PGDLLEXPORT Datum topk_union_agg_step(PG_FUNCTION_ARGS);
extern PGDLLEXPORT Datum topk_state_final(PG_FUNCTION_ARGS);

#endif
