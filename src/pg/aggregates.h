/* What the planner hook needs to recognize our aggregates. */
#ifndef TOPK_PG_AGGREGATES_H
#define TOPK_PG_AGGREGATES_H

#include "fmgr.h"

/* (state, key [, n or epsilon [, weight]]) and (state, key, slots [, weight])
 */
extern PGDLLEXPORT Datum topk_step(PG_FUNCTION_ARGS);
extern PGDLLEXPORT Datum topk_space_saving_step(PG_FUNCTION_ARGS);

extern PGDLLEXPORT Datum topk_union_agg_step(PG_FUNCTION_ARGS);

/* The OID of an aggregate's transition function. */
extern Oid topk_transition_of(Oid aggregate);

#endif
